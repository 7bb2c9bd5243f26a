package config

// The linters that can be named.
const (
	ESLint       = "eslint"
	Ruff         = "ruff"
	Pylint       = "pylint"
	GolangciLint = "golangci-lint"
)

// Linters lets some projects' own linters run. docs/reference/code.md explains each key.
type Linters struct {
	Projects  []string `json:"projects"` // roots, absolute or from ~
	Folders   []string `json:"folders"`  // every project in or below these
	Run       []string `json:"run"`      // none stands for each that the project has a config for
	AfterEdit bool     `json:"after_edit"`
	Timeout   int      `json:"timeout"` // for all of one check
}
