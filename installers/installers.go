// Package installers describes, for each harness, the files through which it calls us and what the user must still do.
package installers

import (
	"iter"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/adapters"
	"worldmodel/internal/harness"
	"worldmodel/internal/install"
	"worldmodel/internal/jsonedit"
)

// All lists the installers of the harnesses that run our hooks.
func All() []*install.Installer {
	return withPeers(claude(), codex(), cursor(), pi(), openCode(), gemini())
}

// WithApps lists those too of the apps that get only the MCP server.
func WithApps() []*install.Installer {
	return append(All(), withPeers(claudeDesktop(), vscode(), windsurf(), cline(), continueApp(), openClaw(), hermes())...)
}

func withPeers(list ...*install.Installer) []*install.Installer {
	for _, installer := range list {
		installer.Peers = WithApps
	}
	return list
}

func adapter(name string) *harness.Harness {
	found, _ := adapters.Named(name)
	return found
}

func withBOM() []install.Encoding { return []install.Encoding{install.MarkedUTF8} }

func namesHook(file string) bool {
	return strings.Contains(install.ReadText(file), install.HookProgram)
}

// setting reads one value from a JSON file. A file that is missing or does not parse has none.
func setting(site install.Site, file string, path ...string) gjson.Result {
	doc, err := jsonedit.Parse(site.Text(file))
	if err != nil {
		return gjson.Result{}
	}
	return doc.Get(path)
}

// firstSetting returns a setting and its file. The first file with a say decides.
func firstSetting(site install.Site, files []string, path ...string) (string, gjson.Result) {
	for _, file := range files {
		if value := setting(site, file, path...); value.Exists() {
			return file, value
		}
	}
	return "", gjson.Result{}
}

// shim is the source of an extension or plugin that looks for our programs. Windows has no folder of links to them.
func shim(site install.Site, source string) install.Owned {
	if path := site.Locate(install.HookProgram); site.Windows && site.Scope == install.User && path != "" {
		source = strings.Replace(source, `join(homedir(), ".local/share/world-model/bin")`, strconv.Quote(filepath.Dir(path)), 1)
	}
	return install.Owned(source)
}

// canonical spells a path as harnesses do when they store their trust in it.
func canonical(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// upwards yields a folder and each one above it.
func upwards(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
	}
}

// mainCheckout is the worktree whose trust the others share.
func mainCheckout(site install.Site) string { return canonical(site.Project.MainRoot()) }

// inLinkedWorktree reports whether a site is a project's, away from its main checkout.
func inLinkedWorktree(site install.Site) bool {
	return site.Scope == install.Project && mainCheckout(site) != canonical(site.Project.Root)
}

// coveredByUser reports whether a site is a project's, and the harness would call us without it.
func coveredByUser(site install.Site) bool {
	user, err := site.Installer.At(site.Machine, install.User)
	return site.Scope == install.Project && err == nil && (len(user.Installed()) > 0 || site.Installer.PluginFile(site.Machine) != "")
}

func fault(problem, fix string) install.Finding {
	return install.Finding{Severity: install.Fault, Problem: problem, Fix: fix}
}

func note(problem, fix string) install.Finding {
	return install.Finding{Severity: install.Note, Problem: problem, Fix: fix}
}

// faultUnlessCovered is for a project's entries that will not run.
func faultUnlessCovered(site install.Site, problem, fix string) install.Finding {
	if coveredByUser(site) {
		return note(problem, fix)
	}
	return fault(problem, fix)
}
