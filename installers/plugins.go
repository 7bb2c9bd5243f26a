package installers

import (
	"path/filepath"
	"strings"

	"worldmodel/internal/install"
)

// packageName is that of our plugin, package and extension.
const packageName = install.MainProgram

// claudePlugin takes the plugin from any marketplace. A project can enable one that this user has not installed.
func claudePlugin(site install.Site) string {
	for id := range setting(site, filepath.Join(site.UserFolder, "plugins", "installed_plugins.json"), "plugins").Keys() {
		if file, enabled := claudeSetting(site, "enabledPlugins", id.Str); strings.HasPrefix(id.Str, packageName+"@") && enabled.Bool() {
			return file
		}
	}
	return ""
}

// piPackage reads a project's list of packages only where pi would.
func piPackage(site install.Site) string {
	folders := []string{site.UserFolder}
	if site.Project.Root != "" && piTrusts(site) {
		folders = append(folders, filepath.Join(site.Project.Root, ".pi"))
	}
	for _, folder := range folders {
		file := filepath.Join(folder, "settings.json")
		for _, entry := range setting(site, file, "packages").Array() {
			if entry.IsObject() && entry.Get("extensions.#").Raw != "0" {
				entry = entry.Get("source")
			}
			if entry.Str != "" && setting(site, filepath.Join(piPackageFolder(site, folder, entry.Str), "package.json"), "name").Str == packageName {
				return file
			}
		}
	}
	return ""
}

// piPackageFolder knows a source from npm, or a path. One from git is not found.
func piPackageFolder(site install.Site, settingsFolder, source string) string {
	if name, ok := strings.CutPrefix(source, "npm:"); ok {
		name, _, _ = strings.Cut(name, "@")
		return filepath.Join(settingsFolder, "npm", "node_modules", name)
	}
	return site.Env.Path(settingsFolder, source)
}

// geminiExtension is on unless the last override that covers the project begins with "!".
func geminiExtension(site install.Site) string {
	folder := filepath.Join(site.UserFolder, "extensions")
	manifest := filepath.Join(folder, packageName, "gemini-extension.json")
	if setting(site, manifest, "name").Str != packageName {
		return ""
	}
	here, found := "/"+strings.Trim(filepath.ToSlash(site.Project.Root), "/")+"/", manifest
	for _, override := range setting(site, filepath.Join(folder, "extension-enablement.json"), packageName, "overrides").Array() {
		path, disables := strings.CutPrefix(override.Str, "!")
		if above, isWide := strings.CutSuffix(path, "*"); path == here || isWide && strings.HasPrefix(here, above) {
			if found = manifest; disables {
				found = ""
			}
		}
	}
	return found
}
