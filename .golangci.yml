version: "2"

run:
  build-tags: [e2e]
  allow-parallel-runners: true

linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, gocyclo, misspell, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    gocyclo:
      min-complexity: 20
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        badger-stays-in-kv:
          files: ["$all", "!**/kv/**"]
          deny:
            - pkg: github.com/dgraph-io/badger
              desc: reach the store through the kv interface
        adapters-only-translate:
          files: ["**/adapters/**", "!$test"]
          deny:
            - pkg: worldmodel/kv
              desc: an adapter has no store
            - pkg: worldmodel/internal/rules
              desc: an adapter has no policy
        hooks-know-no-harness:
          files: ["**/hooks/**", "!$test"]
          deny:
            - pkg: worldmodel/adapters
              desc: hooks read what a harness can do from its description
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [worldmodel]
