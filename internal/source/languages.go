package source

const (
	scriptImports = "import from require"
	endOfText     = "\x00" // is in no text, so what it closes runs to the end
)

var (
	scriptSpans = [...]span{
		{open: "//", form: comment},
		{open: "/*", close: "*/", form: block},
		{open: `"`, close: `"`},
		{open: "'", close: "'"},
		{open: "`", close: "`", form: multiline, hole: "${"},
	}
	cSpans = [...]span{
		{open: "//", form: comment | spliced},
		{open: "#error", form: comment | spliced},
		{open: "#warning", form: comment | spliced},
		{open: "#pragma mark", form: comment},
		{open: "/*", close: "*/", form: block},
		{open: `"`, close: `"`},
		{open: "'", close: "'", form: character},
	}
	quotedSpans = [...]span{
		{open: "//", form: comment},
		{open: "/*", close: "*/", form: block},
		{open: `"`, close: `"`},
		{open: "'", close: "'"},
	}
)

// languages holds only constants and addresses, so it costs nothing when a program starts.
// The first is also the language of a file of unknown kind.
var languages = [...]Language{
	{
		names:  ".md .markdown .mdx .mdc .txt .rst .adoc",
		layout: document,
	},
	{
		names:   ".js .jsx .mjs .cjs .tsx !node !bun",
		spans:   scriptSpans[:],
		traits:  regexLiterals | jsx,
		imports: importStyle{quoted: scriptImports, separator: "/"},
	},
	{
		names:   ".ts .mts .cts !deno !tsx !ts-node",
		spans:   scriptSpans[:],
		traits:  regexLiterals,
		imports: importStyle{quoted: scriptImports, separator: "/"},
	},
	{
		names: ".py .pyi .pyw .pyx .bzl .star .bazel !python !pypy !uv",
		spans: []span{
			{open: "#", form: comment},
			{open: `"""`, close: `"""`, form: multiline},
			{open: "'''", close: "'''", form: multiline},
			{open: `"`, close: `"`},
			{open: "'", close: "'"},
		},
		traits:  formatPrefix,
		imports: importStyle{grammar: pythonGrammar, quoted: "import_module __import__", paths: "import from", separator: "."},
	},
	{
		names: ".go",
		spans: []span{
			{open: "//", form: comment},
			{open: "/*", close: "*/", form: block},
			{open: `"`, close: `"`},
			{open: "'", close: "'", form: character},
			{open: "`", close: "`", form: multiline | raw},
		},
		imports: importStyle{grammar: goGrammar, paths: "import", separator: "/"},
	},
	{
		names: ".rs",
		spans: []span{
			{open: "//", form: comment},
			{open: "/*", close: "*/", form: block | nested},
			{open: `"`, close: `"`, form: multiline},
			{open: "'", close: "'", form: character},
		},
		traits:  hashedRaw,
		imports: importStyle{paths: "use extern", separator: "::"},
	},
	{
		names: ".java",
		spans: []span{
			{open: "//", form: comment},
			{open: "/*", close: "*/", form: block},
			{open: `"""`, close: `"""`, form: multiline},
			{open: `"`, close: `"`},
			{open: "'", close: "'", form: character},
		},
		imports: importStyle{paths: "import", separator: "."},
	},
	{
		names: ".kt .kts",
		spans: []span{
			{open: "//", form: comment},
			{open: "/*", close: "*/", form: block | nested},
			{open: `"""`, close: `"""`, form: multiline | raw, hole: "${"},
			{open: `"`, close: `"`, hole: "${"},
			{open: "'", close: "'", form: character},
			{open: "`", close: "`", form: raw},
		},
		imports: importStyle{paths: "import", separator: "."},
	},
	{
		names: ".scala .sc .sbt",
		spans: []span{
			{open: "//", form: comment},
			{open: "/*", close: "*/", form: block | nested},
			{open: `s"""`, close: `"""`, form: multiline | raw, hole: "${"},
			{open: `s"`, close: `"`, hole: "${"},
			{open: `"""`, close: `"""`, form: multiline | raw},
			{open: `"`, close: `"`},
			{open: "'", close: "'", form: character},
		},
		imports: importStyle{paths: "import", separator: "."},
	},
	{
		names: ".groovy .gradle jenkinsfile !groovy",
		spans: []span{
			{open: "//", form: comment},
			{open: "/*", close: "*/", form: block},
			{open: `"""`, close: `"""`, form: multiline, hole: "${"},
			{open: "'''", close: "'''", form: multiline},
			{open: `"`, close: `"`, hole: "${"},
			{open: "'", close: "'"},
		},
		traits:  regexLiterals,
		imports: importStyle{paths: "import", separator: "."},
	},
	{
		names: ".swift",
		spans: []span{
			{open: "//", form: comment},
			{open: "/*", close: "*/", form: block | nested},
			{open: `"""`, close: `"""`, form: multiline, hole: `\(`},
			{open: `"`, close: `"`, hole: `\(`},
		},
		traits:  hashedRaw,
		imports: importStyle{paths: "import", separator: "."},
	},
	{
		names:   ".c .h .cc .cpp .cxx .hh .hpp .hxx .cu .cuh .ino .m .mm .glsl .hlsl",
		spans:   cSpans[:],
		traits:  delimitedRaw,
		imports: importStyle{grammar: includeGrammar, paths: "include import", separator: "/"},
	},
	{
		names: ".cs .csx",
		spans: []span{
			{open: "//", form: comment},
			{open: "/*", close: "*/", form: block},
			{open: "#region", form: comment},
			{open: "#endregion", form: comment},
			{open: `$$"""`, close: `"""`, form: multiline | raw},
			{open: `$"""`, close: `"""`, form: multiline | raw, hole: "{"},
			{open: `"""`, close: `"""`, form: multiline | raw},
			{open: `$@"`, close: `"`, form: multiline | raw | doubled, hole: "{"},
			{open: `@$"`, close: `"`, form: multiline | raw | doubled, hole: "{"},
			{open: `@"`, close: `"`, form: multiline | raw | doubled},
			{open: `$"`, close: `"`, hole: "{"},
			{open: `"`, close: `"`},
			{open: "'", close: "'", form: character},
		},
		imports: importStyle{paths: "using", separator: "."},
	},
	{
		names: ".dart",
		spans: []span{
			{open: "//", form: comment},
			{open: "/*", close: "*/", form: block | nested},
			{open: `r"""`, close: `"""`, form: multiline | raw},
			{open: "r'''", close: "'''", form: multiline | raw},
			{open: `r"`, close: `"`, form: raw},
			{open: "r'", close: "'", form: raw},
			{open: `"""`, close: `"""`, form: multiline, hole: "${"},
			{open: "'''", close: "'''", form: multiline, hole: "${"},
			{open: `"`, close: `"`, hole: "${"},
			{open: "'", close: "'", hole: "${"},
		},
		imports: importStyle{quoted: "import export", separator: "/"},
	},
	{
		names: ".php .phtml !php",
		spans: []span{
			{open: "//", form: comment},
			{open: "#", form: comment},
			{open: "/*", close: "*/", form: block},
			{open: `"`, close: `"`, form: multiline},
			{open: "'", close: "'", form: multiline},
		},
		traits:  phpTags | heredocs,
		imports: importStyle{quoted: "require require_once include include_once", paths: "use", separator: `\`},
	},
	{
		names: ".rb .rake .gemspec .ru .cr gemfile rakefile podfile vagrantfile !ruby",
		spans: []span{
			{open: "#", form: comment},
			{open: "__END__", close: endOfText, form: block | lineStart},
			{open: "=begin", close: "\n=end", form: block | lineStart},
			{open: `"`, close: `"`, form: multiline, hole: "#{"},
			{open: "'", close: "'", form: multiline},
			{open: "`", close: "`", hole: "#{"},
		},
		traits:  regexLiterals | percentLiterals | heredocs | symbolQuotes,
		imports: importStyle{quoted: "require", separator: "/"},
	},
	{
		names: ".pl .pm !perl",
		spans: []span{
			{open: "#", form: comment | wordStart},
			{open: "__END__", close: endOfText, form: block | lineStart},
			{open: "=pod", close: "\n=cut", form: block | lineStart},
			{open: "=head", close: "\n=cut", form: block | lineStart},
			{open: `"`, close: `"`},
			{open: "'", close: "'"},
		},
		traits:  regexLiterals | heredocs | symbolQuotes,
		imports: importStyle{paths: "use require", separator: "::"},
	},
	{
		names: ".sh .bash .zsh .ksh .fish .bats .bashrc .zshrc .profile .envrc !sh !bash !zsh !dash !ksh !ash !fish",
		spans: []span{
			{open: "#", form: comment | wordStart},
			{open: "$'", close: "'", form: multiline},
			{open: `"`, close: `"`, form: multiline | parameters, hole: "$("},
			{open: "'", close: "'", form: multiline | raw},
		},
		traits: heredocs | bareEscapes | dashedWords,
	},
	{
		names: ".ps1 .psm1 !pwsh",
		spans: []span{
			{open: "<#", close: "#>", form: block},
			{open: "#", form: comment | wordStart},
			{open: `@"`, close: "\n\"@", form: multiline | raw},
			{open: "@'", close: "\n'@", form: multiline | raw},
			{open: `"`, close: `"`, form: raw, hole: "$("},
			{open: "'", close: "'", form: raw},
		},
		traits: dashedWords | anyCase,
	},
	{
		names: ".sql .psql .pgsql .ddl",
		spans: []span{
			{open: "--", form: comment},
			{open: "/*", close: "*/", form: block},
			{open: "E'", close: "'", form: multiline | doubled | wordStart},
			{open: "'", close: "'", form: multiline | raw | doubled},
			{open: `"`, close: `"`, form: raw},
		},
		traits: anyCase,
	},
	{
		names: ".lua .luau !lua !luajit",
		spans: []span{
			{open: "--", form: comment},
			{open: `"`, close: `"`},
			{open: "'", close: "'"},
		},
		traits:  longBrackets,
		imports: importStyle{quoted: "require", separator: "."},
	},
	{
		names: ".css .pcss",
		spans: []span{
			{open: "/*", close: "*/", form: block},
			{open: `"`, close: `"`},
			{open: "'", close: "'"},
		},
		traits:  dashedWords,
		imports: importStyle{quoted: "import", separator: "/"},
	},
	{
		names:   ".scss .sass .less .styl",
		spans:   quotedSpans[:],
		traits:  dashedWords | bareURLs,
		imports: importStyle{quoted: "import use forward", separator: "/"},
	},
	{
		names:   ".html .htm .xhtml .vue .erb .ejs .hbs .jinja .j2 .njk .twig .cshtml",
		traits:  dashedWords,
		layout:  markup,
		imports: importStyle{quoted: scriptImports, separator: "/"},
	},
	{
		names:   ".svelte .astro",
		traits:  dashedWords,
		layout:  braced,
		imports: importStyle{quoted: scriptImports, separator: "/"},
	},
	{
		names:  ".xml .svg .plist .csproj .props .xaml",
		traits: dashedWords | data,
		layout: markup,
	},
	{
		names:  ".yml .yaml",
		traits: dashedWords | data,
		layout: yaml,
	},
	{
		names: ".json .jsonc .json5 .jsonl",
		spans: []span{
			{open: "//", form: comment},
			{open: "/*", close: "*/", form: block},
			{open: `"`, close: `"`, form: prose},
			{open: "'", close: "'", form: prose},
		},
		traits: data,
	},
	{
		names: ".toml",
		spans: []span{
			{open: "#", form: comment},
			{open: `"""`, close: `"""`, form: multiline},
			{open: "'''", close: "'''", form: multiline | raw},
			{open: `"`, close: `"`},
			{open: "'", close: "'", form: raw},
		},
		traits: dashedWords | data,
	},
	{
		names: ".ini .cfg .conf .properties .env .npmrc go.mod requirements.txt",
		spans: []span{
			{open: "#", form: comment | wordStart},
			{open: ";", form: comment | lineStart},
			{open: "//", form: comment | wordStart},
			{open: `"`, close: `"`},
			{open: "'", close: "'", form: raw},
		},
		traits: dashedWords | data,
	},
	{
		names: "dockerfile containerfile .dockerfile makefile gnumakefile .mk justfile .cmake cmakelists.txt",
		spans: []span{
			{open: "#", form: comment | wordStart},
			{open: `"`, close: `"`, hole: "$("},
			{open: "'", close: "'", form: raw},
		},
		traits: bareEscapes | dashedWords,
	},
	{
		names: ".tf .tfvars .hcl .tofu",
		spans: []span{
			{open: "#", form: comment},
			{open: "//", form: comment},
			{open: "/*", close: "*/", form: block},
			{open: `"`, close: `"`, hole: "${"},
		},
		traits: heredocs | dashedWords,
	},
	{
		names: ".nix",
		spans: []span{
			{open: "#", form: comment},
			{open: "/*", close: "*/", form: block},
			{open: "''", close: "''", form: multiline | raw, hole: "${"},
			{open: `"`, close: `"`, form: multiline, hole: "${"},
		},
		traits: dashedWords,
	},
	{
		names:   ".sol .proto .prisma",
		spans:   quotedSpans[:],
		imports: importStyle{quoted: "import from", separator: "/"},
	},
	{
		names: ".zig",
		spans: []span{
			{open: "//", form: comment},
			{open: `\\`, form: raw},
			{open: `"`, close: `"`},
			{open: "'", close: "'", form: character},
		},
		imports: importStyle{quoted: "import", separator: "/"},
	},
	{
		names: ".ex .exs !elixir",
		spans: []span{
			{open: "#", form: comment},
			{open: `"""`, close: `"""`, form: multiline, hole: "#{"},
			{open: "'''", close: "'''", form: multiline, hole: "#{"},
			{open: `"`, close: `"`, form: multiline, hole: "#{"},
			{open: "'", close: "'"},
		},
		traits:  sigils | symbolQuotes,
		imports: importStyle{paths: "import alias require use", separator: "."},
	},
	{
		names: ".erl .hrl",
		spans: []span{
			{open: "%", form: comment},
			{open: `"`, close: `"`, form: multiline},
			{open: "'", close: "'"},
		},
		traits: symbolQuotes,
	},
	{
		names: ".hs .elm .purs",
		spans: []span{
			{open: "--", form: comment},
			{open: "{-", close: "-}", form: block | nested},
			{open: `"""`, close: `"""`, form: multiline},
			{open: `"`, close: `"`},
			{open: "'", close: "'", form: character},
		},
		imports: importStyle{paths: "import", separator: "."},
	},
	{
		names: ".ml .mli .fs .fsx",
		spans: []span{
			{open: "//", form: comment},
			{open: "(*", close: "*)", form: block | nested},
			{open: `"""`, close: `"""`, form: multiline | raw},
			{open: `"`, close: `"`, form: multiline},
			{open: "'", close: "'", form: character},
		},
		imports: importStyle{paths: "open", separator: "."},
	},
	{
		names: ".clj .cljs .cljc .el .lisp .scm",
		spans: []span{
			{open: ";", form: comment},
			{open: `"`, close: `"`, form: multiline},
		},
		traits: bareEscapes | dashedWords,
	},
	{
		names: ".jl",
		spans: []span{
			{open: "#=", close: "=#", form: block | nested},
			{open: "#", form: comment},
			{open: `"""`, close: `"""`, form: multiline, hole: "$("},
			{open: `"`, close: `"`, form: multiline, hole: "$("},
			{open: "'", close: "'", form: character},
		},
		imports: importStyle{paths: "import using", separator: "."},
	},
	{
		names: ".r .graphql .gql .gd .nim",
		spans: []span{
			{open: "#", form: comment},
			{open: `"""`, close: `"""`, form: multiline},
			{open: `"`, close: `"`},
			{open: "'", close: "'"},
		},
	},
}
