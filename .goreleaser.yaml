# Packages the platform that it runs on, since the code index needs that platform's C compiler. See docs/development.md.
version: 2
project_name: world-model

before:
  hooks:
    - go run -trimpath -tags netgo,osusergo -ldflags=-s ./internal/packaging .cache/packaging {{ slice .CommitDate 0 10 }}

# The flags are those of `make build`. Only a whole build can be skipped, so each platform has its own pair.
builds:
  - &main
    id: main-linux-amd64
    targets: [linux_amd64]
    skip: &linux-amd64 '{{ ne (print .Runtime.Goos "_" .Runtime.Goarch) "linux_amd64" }}'
    main: ./cmd/world-model
    binary: world-model
    env: [CGO_ENABLED=1]
    tags: [netgo, osusergo]
    flags: [-trimpath]
    ldflags: &ldflags ['-s -w -X worldmodel/internal/version.Version={{ envOrDefault "VERSION" .Tag }}']
    mod_timestamp: '{{ .CommitTimestamp }}'
  - &hook
    id: hook-linux-amd64
    targets: [linux_amd64]
    skip: *linux-amd64
    main: ./cmd/world-model-hook
    binary: world-model-hook
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: *ldflags
    mod_timestamp: '{{ .CommitTimestamp }}'
  - {<<: *main, id: main-linux-arm64, targets: [linux_arm64], skip: &linux-arm64 '{{ ne (print .Runtime.Goos "_" .Runtime.Goarch) "linux_arm64" }}'}
  - {<<: *hook, id: hook-linux-arm64, targets: [linux_arm64], skip: *linux-arm64}
  - {<<: *main, id: main-darwin-amd64, targets: [darwin_amd64], skip: &darwin-amd64 '{{ ne (print .Runtime.Goos "_" .Runtime.Goarch) "darwin_amd64" }}'}
  - {<<: *hook, id: hook-darwin-amd64, targets: [darwin_amd64], skip: *darwin-amd64}
  - {<<: *main, id: main-darwin-arm64, targets: [darwin_arm64], skip: &darwin-arm64 '{{ ne (print .Runtime.Goos "_" .Runtime.Goarch) "darwin_arm64" }}'}
  - {<<: *hook, id: hook-darwin-arm64, targets: [darwin_arm64], skip: *darwin-arm64}
  - {<<: *main, id: main-windows-amd64, targets: [windows_amd64], skip: &windows-amd64 '{{ ne (print .Runtime.Goos "_" .Runtime.Goarch) "windows_amd64" }}'}
  - {<<: *hook, id: hook-windows-amd64, targets: [windows_amd64], skip: *windows-amd64}

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - docs/**/*
      - {src: .cache/packaging/THIRD-PARTY-NOTICES, strip_parent: true}
      - {src: .cache/packaging/completions/*, dst: completions}
      - {src: .cache/packaging/man/*, dst: man/man1}

nfpms:
  - formats: [deb, rpm]
    file_name_template: '{{ .PackageName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}'
    maintainer: The world-model authors
    license: MIT
    section: devel
    description: |-
      Stop a coding agent from breaking or forgetting your rules
      Stops an edit or a command that breaks a rule before it runs, gives the
      model its rules and facts back after a compaction, and learns from
      corrections.
    mtime: '{{ .CommitDate }}'
    # `make e2e` fails if the program needs a later libc than this.
    overrides:
      deb:
        dependencies: [git, libc6 (>= 2.34)]
      rpm:
        dependencies: [git-core, glibc >= 2.34]
    contents:
      - {src: .cache/packaging/man/*, dst: /usr/share/man/man1/, file_info: &plain {mode: 0644}}
      - {src: .cache/packaging/completions/world-model.bash, dst: /usr/share/bash-completion/completions/world-model, file_info: *plain}
      - {src: .cache/packaging/completions/world-model.fish, dst: /usr/share/fish/vendor_completions.d/world-model.fish, file_info: *plain}
      - {src: .cache/packaging/completions/_world-model, dst: /usr/share/zsh/vendor-completions/_world-model, file_info: *plain, packager: deb}
      - {src: .cache/packaging/completions/_world-model, dst: /usr/share/zsh/site-functions/_world-model, file_info: *plain, packager: rpm}
      - {dst: /usr/share/world-model, type: dir}
      - {src: .cache/packaging/completions/world-model.ps1, dst: /usr/share/world-model/world-model.ps1, file_info: *plain}
      - {dst: /usr/share/doc/world-model, type: dir}
      - {src: LICENSE, dst: /usr/share/doc/world-model/copyright, file_info: *plain}
      - {src: .cache/packaging/THIRD-PARTY-NOTICES, dst: /usr/share/doc/world-model/THIRD-PARTY-NOTICES, file_info: *plain}
      - {src: README.md, dst: /usr/share/doc/world-model/README.md, file_info: *plain}
      - {src: docs, dst: /usr/share/doc/world-model/docs, type: tree}

checksum:
  name_template: checksums.txt

# The workflow publishes, once it has every platform.
release:
  disable: true
changelog:
  disable: true
