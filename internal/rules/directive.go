package rules

import (
	"strings"

	"worldmodel/internal/source"
)

// directives are how the notes to tools and people start that are only ever written in comments. Spaces are left out.
const directives = "@ts- ts-ignore ts-nocheck ts-expect-error eslint- oxlint- tslint: biome-ignore prettier-ignore stylelint- deno-lint-ignore istanbulignore c8ignore " +
	"v8ignore @flow @noflow $Flow noqa type:ignore pyright: pylint: mypy: ruff: flake8: fmt:o fmt:skip pragma: nosec nolint NOLINT " +
	"lint:ignore go: rubocop: swiftlint: shellcheckdisable hadolint phpcs: @phpstan- @psalm- NOSONAR nosemgrep tfsec: checkov: " +
	"solhint- noinspection TODO FIXME XXX HACK"

// longestDirective leaves room for the spaces in one.
const longestDirective = 32

// sees reports whether a match between two offsets counts: it starts in code, with the quote or mark that
// opens a string or comment, or with a directive.
func (s sight) sees(d *document, at, end int) bool {
	switch d.Class(at) {
	case source.Code, source.OpenQuote, source.OpenComment:
		return true
	case source.Comment:
		return isDirective(d, at, end)
	case source.Prose:
		return s.prose
	}
	return false
}

// isDirective reports whether a match starts with a directive that leads a comment, a line of one, or a second # in one.
func isDirective(d *document, at, end int) bool {
	if d.Class(at) != source.Comment || !startsWithDirective(strings.TrimLeft(d.Text[at:min(at+longestDirective, end)], "# ")) {
		return false
	}
	if d.Text[at] == '#' {
		return true
	}
	for at--; at >= 0 && d.Class(at) == source.Comment; at-- {
		if c := d.Text[at]; c == '\n' || c == '#' {
			break
		} else if strings.IndexByte(" \t*/!@", c) < 0 {
			return false
		}
	}
	return true
}

func startsWithDirective(text string) bool {
	text = strings.ReplaceAll(text, " ", "")
	for directive := range strings.SplitSeq(directives, " ") {
		if strings.HasPrefix(text, directive) {
			return true
		}
	}
	return false
}
