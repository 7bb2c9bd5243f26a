package instructions

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"worldmodel/internal/project"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
)

const (
	noNpm = "Never run `npm install`.\n"
	fence = "```"
)

// files maps a path to its text, or to "-> TARGET" for a link.
type files map[string]string

func (f files) make(t testing.TB) project.Project {
	t.Helper()
	root := filepath.Join(t.TempDir(), "app")
	for name, text := range f {
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(text, "-> "); isLink && err == nil {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return project.Project{Root: root}
}

func load(t testing.TB, p project.Project) (loaded rulefile.Loaded) {
	reader := NewReader(p.Root)
	for _, folder := range Folders(t.Context(), p) {
		loaded.Files = append(loaded.Files, reader.Folder(folder)...)
	}
	return loaded
}

// describe gives a line for each rule and each problem.
func describe(loaded rulefile.Loaded) string {
	var lines []string
	for _, r := range loaded.Rules() {
		line := r.Source.String()
		if r.Origin == rules.Prose {
			r.ID, r.Message = "", ""
		}
		for key, values := range rulefile.Keys(r) {
			line += " " + key + "=" + strings.Join(values, "|")
		}
		lines = append(lines, line)
	}
	for _, problem := range loaded.Problems() {
		lines = append(lines, fmt.Sprintf("problem %s:%d", problem.File, problem.Line))
	}
	return strings.Join(lines, "\n")
}

func runTable(t *testing.T, table map[string]struct {
	files files
	want  string
},
) {
	for name, c := range table {
		t.Run(name, func(t *testing.T) {
			if got := describe(load(t, c.files.make(t))); got != c.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, c.want)
			}
		})
	}
}

type table = map[string]struct {
	files files
	want  string
}

const npmRule = " forbid_command=npm install enforce=pushback"

func TestEachKindOfFileIsRead(t *testing.T) {
	cases := table{}
	for _, name := range []string{
		"AGENTS.md", "AGENTS.MD", "agents.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".cursorrules", ".cursor/rules/a.mdc",
		".cursor/rules/deep/a.md", ".claude/rules/a.md", ".agents/rules/a.md", ".agents/skills/a.md", ".agents/skills/a/SKILL.md", ".claude/skills/a.md",
	} {
		c := cases[name]
		c.files, c.want = files{name: noNpm}, name+":1"+npmRule
		cases[name] = c
	}
	runTable(t, cases)
}

func TestARuleThatIsWrittenTwiceIsGivenOnce(t *testing.T) {
	const once = "AGENTS.md:1" + npmRule
	runTable(t, table{
		"a copy":            {files{"AGENTS.md": noNpm, "CLAUDE.md": "<!-- generated -->\n\n- " + noNpm}, once},
		"a link":            {files{"AGENTS.md": noNpm, "CLAUDE.md": "-> AGENTS.md"}, once},
		"a link turned":     {files{"CLAUDE.md": noNpm, "AGENTS.md": "-> CLAUDE.md"}, once},
		"an import":         {files{"AGENTS.md": noNpm, "CLAUDE.md": "@AGENTS.md\n"}, once},
		"a ring of imports": {files{"AGENTS.md": noNpm + "\n@CLAUDE.md\n", "CLAUDE.md": "@./AGENTS.md\n"}, once},
		"from below":        {files{"AGENTS.md": noNpm, "web/CLAUDE.md": "@../AGENTS.md\n", "api/AGENTS.md": noNpm}, once},
		"a linked folder":   {files{".agents/rules/a.md": noNpm, ".claude/rules": "-> ../.agents/rules", ".agents/rules/up": "-> .."}, ".agents/rules/a.md:1" + npmRule},
		"in two packages": {
			files{"api/AGENTS.md": noNpm, "web/AGENTS.md": noNpm},
			"api/AGENTS.md:1 forbid_command=npm install paths=/api/ enforce=pushback\nweb/AGENTS.md:1 forbid_command=npm install paths=/web/ enforce=pushback",
		},
	})
}

func TestOnlyTheProjectsOwnInstructionsAreRead(t *testing.T) {
	runTable(t, table{
		"an import":            {files{"CLAUDE.md": "See @docs/my\\ rules.md.\n", "docs/my rules.md": noNpm}, "docs/my rules.md:1" + npmRule},
		"an import in code":    {files{"CLAUDE.md": "`@a.md`\n\n" + fence + "\n@a.md\n" + fence + "\n<!--\n@a.md\n-->\nme@a.md\n", "a.md": noNpm}, ""},
		"an import of others":  {files{"CLAUDE.md": "@../x.md @out.md @.env @README.md @missing.md\n", "../x.md": noNpm, "out.md": "-> ../x.md", ".env": noNpm, "README.md": noNpm}, ""},
		"a link to dotfiles":   {files{"AGENTS.md": "-> ../mine.md", "../mine.md": noNpm}, "AGENTS.md:1" + npmRule},
		"a link to a secret":   {files{"AGENTS.md": "-> ../secret", "../secret": noNpm}, ""},
		"a link to itself":     {files{"AGENTS.md": "-> AGENTS.md", "CLAUDE.md": noNpm}, "CLAUDE.md:1" + npmRule + "\nproblem AGENTS.md:0"},
		"a folder of the name": {files{"AGENTS.md/x": "", ".cursor/rules": noNpm}, ""},
		"a dependency":         {files{"node_modules/x/AGENTS.md": noNpm, "docs/agents.md": noNpm}, ""},
		"a skill":              {files{".agents/skills/a/SKILL.md": "---\nname: a\ndescription: For slides\n---\n" + noNpm, ".agents/skills/a/more.md": noNpm}, ""},
		"a rule to pick":       {files{".cursor/rules/a.mdc": "---\ndescription: Releases\nglobs:\nalwaysApply: false\n---\n" + noNpm}, ""},
		"too large":            {files{"AGENTS.md": strings.Repeat(" ", 9<<20), "CLAUDE.md": noNpm}, "CLAUDE.md:1" + npmRule + "\nproblem AGENTS.md:0"},
	})
}

func TestGitDecidesWhichFoldersAreTheProjects(t *testing.T) {
	p := files{".gitignore": "vendor/\nCLAUDE.md\n", "vendor/x/AGENTS.md": noNpm, "a/b/CLAUDE.md": noNpm, "a/b/x": "", "my web/.cursor/rules/x/a.mdc": noNpm}.make(t)
	if output, err := exec.Command("git", "init", "-q", p.Root).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	p.CommonDir = filepath.Join(p.Root, ".git")
	if got := Folders(t.Context(), p); !slices.Equal(got, []string{"", "a/b", "my web"}) {
		t.Errorf("got %q", got)
	}
	if Governs(t.Context(), p, "vendor/x") || !Governs(t.Context(), p, "a/b") {
		t.Error("Governs differs from Folders")
	}
}

func declared(lines ...string) string {
	return fence + "constraint\nrule: r\n" + strings.Join(lines, "\n") + "\n" + fence + "\n"
}

func TestAFileGovernsItsFolderAndItsGlobs(t *testing.T) {
	const r = " id=r message=r"
	runTable(t, table{
		"text":          {files{"app/[id]/AGENTS.md": declared("forbid: x")}, `app/[id]/AGENTS.md:1` + r + ` forbid=x paths=/app/\[id]/ enforce=warn`},
		"globs":         {files{"web/AGENTS.md": declared("forbid: x", "paths: [src/, a/b, '!*.md']", "except: *.js")}, "web/AGENTS.md:1" + r + " forbid=x paths=web/**/src/|web/a/b|!web/**/*.md except=web/**/*.js enforce=warn"},
		"from the root": {files{"web/AGENTS.md": declared("forbid_write: web/gen/")}, "web/AGENTS.md:1" + r + " forbid_write=web/gen/ enforce=warn"},
		"two kinds": {
			files{"web/AGENTS.md": declared("forbid_write: /gen", "forbid_command: npm")},
			"web/AGENTS.md:1" + r + " forbid_write=web/gen enforce=warn\nweb/AGENTS.md:1" + r + " forbid_command=npm paths=/web/ enforce=warn",
		},
		"Cursor's globs": {files{".cursor/rules/a.mdc": "---\nglobs: *.{ts,tsx}, src/**\nalwaysApply: false\n---\n" + declared("forbid: x")}, ".cursor/rules/a.mdc:5" + r + " forbid=x paths=*.{ts,tsx}|src/** enforce=warn"},
		"always":         {files{".cursor/rules/a.mdc": "---\nglobs: *.ts\nalwaysApply: true\n---\n" + declared("forbid: x")}, ".cursor/rules/a.mdc:5" + r + " forbid=x enforce=warn"},
		"Claude's paths": {files{".claude/rules/a.md": "---\npaths:\n  - \"src/**\"\n  - lib/\n---\n" + declared("forbid: x")}, ".claude/rules/a.md:6" + r + " forbid=x paths=src/**|lib/ enforce=warn"},
	})
}

func TestDeclaredRules(t *testing.T) {
	agents := func(text string) files { return files{"AGENTS.md": text} }
	const r = "AGENTS.md:1 id=r message=r"
	runTable(t, table{
		"the old keys": {
			agents(fence + "rule\nrule_name: No raw SQL\nfiles: src/*.py\ntype: architecture\ndesc: \"Use: the repository\"\nowner: me\n" + fence),
			"AGENTS.md:1 id=No-raw-SQL message=Use: the repository paths=src/**/*.py",
		},
		"an error blocks":   {agents(declared("Severity: ERROR", "forbid-command: git push -f")), r + " forbid_command=git push -f enforce=block"},
		"our level wins":    {agents(declared("severity: error", "enforce: ask", "forbid: x")), r + " forbid=x enforce=ask"},
		"an odd severity":   {agents(declared("severity: fatal", "forbid: x")), r + " forbid=x enforce=warn\nproblem AGENTS.md:1"},
		"lists":             {agents(declared("forbid: a, b", `forbid: ["c, d", 'e']`, "forbid:", "  - f", "forbid_regex: [a-z]")), r + " forbid=a, b|c, d|e|f forbid_regex=[a-z] enforce=warn"},
		"a long text":       {agents(declared("description: >", "  One:", "  two.")), "AGENTS.md:1 id=r message=One: two."},
		"a built-in name":   {agents(fence + "constraint\nrule: no-console\n" + fence), "AGENTS.md:1 id=no-console message=no-console forbid=console.log enforce=warn"},
		"the first wins":    {agents(declared("forbid: x") + declared("forbid: y")), r + " forbid=x enforce=warn"},
		"an example of one": {agents("````markdown\n" + declared("forbid: x") + "````\n<!--\n" + declared("forbid: x") + "-->\n"), ""},
		"front matter": {
			agents("---\ntitle: x\nconstraints:\n  - rule: a\n    severity: error\n    forbid:\n      - x\n      - y\n  - name: b\n    description: Be brief\nlast: x\n---\n" + noNpm),
			"AGENTS.md:4 id=a message=a forbid=x|y enforce=block\nAGENTS.md:9 id=b message=Be brief\nAGENTS.md:13" + npmRule,
		},
		"a break is no front matter": {agents("---\n\n" + noNpm + "\n---\n"), "AGENTS.md:3" + npmRule},
	})
}

func TestAMalformedDeclarationIsReportedAndTheRestApplies(t *testing.T) {
	then := func(text string) files { return files{"AGENTS.md": text + "\n" + noNpm} }
	runTable(t, table{
		"no name":             {then(fence + "constraint\nforbid: x\n" + fence + "\n"), "AGENTS.md:5" + npmRule + "\nproblem AGENTS.md:1"},
		"a stray line":        {then(declared("forbid: x", "but not in tests")), "AGENTS.md:7" + npmRule + "\nproblem AGENTS.md:4"},
		"never closed":        {then(fence + "constraint\nrule: r\n"), "AGENTS.md:4" + npmRule + "\nproblem AGENTS.md:1"},
		"closed by another":   {files{"AGENTS.md": fence + "constraint\nrule: r\n\n" + noNpm + "\n" + fence + "\nls\n" + fence}, "AGENTS.md:4" + npmRule + "\nproblem AGENTS.md:1"},
		"the next one begins": {files{"AGENTS.md": fence + "constraint\nrule: a\n" + declared("forbid: x")}, "AGENTS.md:3 id=r message=r forbid=x enforce=warn\nproblem AGENTS.md:1"},
		"a bad expression":    {then(declared("forbid_regex: (")), "AGENTS.md:1 id=r message=r\nAGENTS.md:6" + npmRule + "\nproblem AGENTS.md:3"},
		"a slip":              {then(declared("forbid: x", "excpt: tests/")), "AGENTS.md:1 id=r message=r\nAGENTS.md:7" + npmRule + "\nproblem AGENTS.md:4"},
	})
}

func TestEveryCommonEncodingReadsTheSame(t *testing.T) {
	const latin, jp, cn = "# Größe, señor, été\r\n“Nie” `npm`.\r", "# 規則\n`npm` は使わないでください。\n", "# 规则\n不要使用 `npm`，请用 `pnpm`。\n"
	for name, c := range map[string]struct {
		saved encoding.Encoding
		text  string
	}{
		"UTF-8 with a mark": {unicode.UTF8BOM, latin + jp},
		"UTF-16LE":          {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "規" + latin},
		"UTF-16BE, no mark": {unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), latin + cn},
		"UTF-32":            {utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), latin},
		"Windows-1252":      {charmap.Windows1252, latin},
		"German":            {charmap.Windows1252, "Größere Änderungen über `main`"},
		"Shift JIS":         {japanese.ShiftJIS, jp},
		"EUC-JP":            {japanese.EUCJP, jp},
		"GBK":               {simplifiedchinese.GBK, cn},
	} {
		data, err := c.saved.NewEncoder().Bytes([]byte(c.text))
		if got, want := decode(data), lineEnds.Replace(c.text); err != nil || got != want {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, want)
		}
	}
}

func FuzzAnyFileGivesValidRulesOnLinesThatItHas(f *testing.F) {
	for _, seed := range []string{
		noNpm, declared("forbid: [a, 'b']", "paths:", "- x"), "---\nglobs: a,b\nconstraints:\n- rule: a\n  forbid: [\n   x]\n---\n@a.md", "\xff\xfe#\x00", fence + "rule", "<!--",
	} {
		f.Add([]byte(seed))
	}
	p := files{"web/AGENTS.md": ""}.make(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(filepath.Join(p.Root, "web/AGENTS.md"), data, 0o644); err != nil {
			t.Fatal(err)
		}
		lines := strings.Count(decode(data), "\n") + 1
		for _, r := range (rulefile.Loaded{Files: NewReader(p.Root).Folder("web")}).Rules() {
			if err := r.Validate(); err != nil || r.Source.Line < 1 || r.Source.Line > lines {
				t.Errorf("%+v: %v", r, err)
			}
		}
	})
}
