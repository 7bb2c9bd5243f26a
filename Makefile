PREFIX ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
GO_BUILD = go build -trimpath -ldflags '-s -w -X worldmodel/internal/version.Version=$(VERSION)'

.PHONY: build install test lint e2e bench

build:
	CGO_ENABLED=0 $(GO_BUILD) -o bin/ ./cmd/...

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/world-model bin/world-model-hook "$(DESTDIR)$(PREFIX)/bin"

test:
	go test ./...

lint:
	go vet -tags e2e ./...
	golangci-lint run
