# This workflow has never been run. docs/development.md says how it was checked.
name: release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # Linux builds in Debian 12, whose libc fits what the packages declare.
          - {runner: ubuntu-24.04, container: 'golang:1.26-bookworm'}
          - {runner: ubuntu-24.04-arm, container: 'golang:1.26-bookworm'}
          - {runner: macos-15}
          - {runner: macos-15-intel}
          - {runner: windows-2025}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - name: Let git read the checkout as it was committed
        run: |
          git config --global core.autocrlf false
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: '1.26'
          check-latest: true
          cache: false
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2 # as in the Makefile
          args: release --clean --skip=publish
        env:
          GORELEASER_CURRENT_TAG: ${{ github.ref_name }}
          MACOSX_DEPLOYMENT_TARGET: '12.0' # or the C compiler asks for the runner's own macOS
      - name: Try the programs
        run: |
          programs=$(mktemp -d)
          cp dist/main-*/world-model* dist/hook-*/world-model-hook* "$programs"
          test "$("$programs/world-model-hook" --version)" = "world-model-hook version $GITHUB_REF_NAME"
          "$programs/world-model" demo
          mv dist/checksums.txt "dist/$RUNNER_OS-$RUNNER_ARCH.sha256"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          if-no-files-found: error
          path: |
            dist/*.tar.gz
            dist/*.zip
            dist/*.deb
            dist/*.rpm
            dist/*.sha256

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Publish every platform at once
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sort -k2 ./*.sha256 > checksums.txt
          sha256sum --check checksums.txt
          flags=(--verify-tag --generate-notes)
          if [[ $GITHUB_REF_NAME == *-* ]]; then flags+=(--prerelease); fi
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" checksums.txt world-model_*
