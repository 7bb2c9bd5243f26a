PREFIX ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
# One set of flags for every target, so that the cache serves them all and the C of the grammars is compiled once.
# That includes the tags: all that imports net would be compiled again without them.
TAGS = netgo,osusergo
export GOFLAGS := $(shell go env GOFLAGS) -trimpath -tags=$(TAGS)
GO_BUILD = go build -ldflags '-s -w -X worldmodel/internal/version.Version=$(VERSION)'

# world-model-llm is a module of its own, so that ./... never compiles the makers' SDKs. It only waits for a network,
# so they are left unoptimised, which halves the time and memory that they take to compile.
LLM = cmd/world-model-llm
UNOPTIMISED = '-gcflags=github.com/...=-N -l -dwarf=false'
IN_LLM = cd $(LLM) && CGO_ENABLED=0 GOFLAGS="$$GOFLAGS $(UNOPTIMISED)"

# Tools that the checks fetch are kept here, for every clone.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/world-model-dev
HARNESSES ?= $(TOOLS)/harnesses
LINT_VERSION = 2.15.0
SHIMS = $(patsubst %/tsconfig.json,%,$(wildcard installers/*/tsconfig.json))
VULN_VERSION = 1.10.0
GORELEASER_VERSION = 2.11.2
RELEASE_TOOLS = $(TOOLS)/release-$(GORELEASER_VERSION)

.PHONY: build install llm install-llm test lint golangci-lint tools harnesses e2e-tools e2e repeats bench fuzz vuln

# Go leaves cgo off where it finds no C compiler; world-model then has all but the code index.
build:
	CGO_ENABLED=0 $(GO_BUILD) -o bin/ ./cmd/world-model-hook
	$(GO_BUILD) -o bin/ ./cmd/world-model

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/world-model bin/world-model-hook "$(DESTDIR)$(PREFIX)/bin"

llm:
	$(IN_LLM) go build -ldflags '-s -w' -o "$(CURDIR)/bin/" .

install-llm: llm install
	install -m 755 bin/world-model-llm "$(DESTDIR)$(PREFIX)/bin"

.PHONY: release release-lint cross

# A snapshot of this platform's packages, in dist/. Nothing is published.
release: $(RELEASE_TOOLS)/ready
	VERSION='$(VERSION)' "$(RELEASE_TOOLS)/bin/goreleaser" release --snapshot --clean

release-lint: $(RELEASE_TOOLS)/ready
	"$(RELEASE_TOOLS)/bin/goreleaser" check
	"$(RELEASE_TOOLS)/bin/actionlint" .github/workflows/*.yml

$(RELEASE_TOOLS)/ready:
	rm -rf "$(@D)"
	micromamba create --yes --quiet --no-deps --override-channels --channel conda-forge --prefix "$(@D)" \
		goreleaser=$(GORELEASER_VERSION) actionlint=1.7.12 bash-completion=2.11 >/dev/null
	@touch "$@"

# Minutes for each system with a cold cache, so .ci/run leaves it out.
cross:
	CGO_ENABLED=0 GOOS=darwin go vet -tags $(TAGS),e2e ./...
	CGO_ENABLED=0 GOOS=windows go vet -tags $(TAGS),e2e ./...

# With -trimpath, a test that reads Go's own source has to be told where that is.
test:
	GOROOT="$$(go env GOROOT)" go test ./...

lint: $(SHIMS:=/node_modules) golangci-lint release-lint
	for shim in $(SHIMS); do (cd $$shim && npx --no-install tsc --noEmit) || exit; done
	cd installers/pi && npx --no-install tsc --project ../../internal/dashboard/page
	go vet -tags $(TAGS),e2e ./...
	@PATH="$(TOOLS)/bin:$$PATH" golangci-lint run --build-tags $(TAGS),e2e
	@export PATH="$(TOOLS)/bin:$$PATH"; $(IN_LLM) golangci-lint run --build-tags $(TAGS),e2e

# Most of it is linters that are switched off. What does the heavy analysis is not from github.com, and stays optimised.
golangci-lint:
	@export GOBIN="$(TOOLS)/bin" PATH="$(TOOLS)/bin:$$PATH"; \
	golangci-lint version 2>/dev/null | grep -qF ' $(LINT_VERSION) ' || \
		go install $(UNOPTIMISED) -ldflags '-s -w' github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)

installers/%/node_modules: installers/%/package-lock.json
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@

# All that lint and e2e fetch.
tools: e2e-tools $(SHIMS:=/node_modules) $(RELEASE_TOOLS)/ready

harnesses:
	internal/e2e/install-harnesses.sh "$(HARNESSES)"

e2e-tools: golangci-lint harnesses
	PATH="$(TOOLS)/bin:$$PATH" internal/e2e/install-linters.sh "$(HARNESSES)"

# Fetching mostly waits for the network, so it goes on beside the builds.
e2e:
	$(MAKE) -j2 e2e-tools build llm "$(RELEASE_TOOLS)/ready"
	$(MAKE) release
	RELEASE_TOOLS="$(abspath $(RELEASE_TOOLS))" HARNESSES="$$(cd "$(HARNESSES)" && pwd)" go test -tags $(TAGS),e2e -count=1 -timeout=20m ./internal/e2e/... $(ARGS)

repeats: build harnesses
	HARNESSES="$$(cd "$(HARNESSES)" && pwd)" go test -C internal/e2e/repeats -tags $(TAGS),e2e -timeout=0 -run TestBenchmark -all $(ARGS)

bench: build
	CGO_ENABLED=0 $(GO_BUILD) -o .cache/bench/ ./internal/bench/...
	.cache/bench/bench -empty .cache/bench/empty $(ARGS)

# Fuzzes in turn each target whose "FOLDER NAME" matches the expression FUZZ, and goes on after a failure.
# Go would spend up to a minute on shrinking each new input, which can be most of a run.
FUZZTIME ?= 10s
fuzz:
	@targets=$$(git grep --untracked '^func Fuzz' -- '*_test.go' | sed -E 's|/[^/]*:func (Fuzz[[:alnum:]_]*).*| \1|' | grep -E -e '$(or $(FUZZ),.)') || \
		{ echo 'No fuzz target matches FUZZ. Try FUZZ=jsonedit, or FUZZ=FuzzShell.' >&2; exit 1; }; \
	export GOROOT="$$(go env GOROOT)"; failed=; set -- $$targets; \
	while [ $$# -gt 0 ]; do \
		echo "==> $$1 $$2"; \
		go test -C "$$1" -run '^$$' -fuzz "^$$2\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 200x $(ARGS) || failed="$$failed $$1:$$2"; \
		shift 2; \
	done; \
	[ -z "$$failed" ] || { echo "failed:$$failed" >&2; exit 1; }

# Its answer changes with the database, so .ci/run leaves it out. VULNDB is the URL of another, such as file:///some/folder.
GOVULNCHECK = go run golang.org/x/vuln/cmd/govulncheck@v$(VULN_VERSION) $(if $(VULNDB),-db '$(VULNDB)') $(ARGS)
vuln:
	$(GOVULNCHECK) ./...; root=$$?; $(GOVULNCHECK) -C $(LLM) ./... && exit $$root
