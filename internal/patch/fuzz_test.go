package patch

import (
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// fuzzDiffs gives check two texts and their unified diff. It leaves out carriage returns, which patches are lenient about.
func fuzzDiffs(f *testing.F, check func(t *testing.T, before, after, diff string)) {
	f.Add("one\ntwo\nthree\nfour\n", "one\n2\nthree\nfour\nfive\n", uint8(1))
	f.Add("a\n\nb\n\na\n\nb", "\na\n\nb\n\na\n", uint8(0))
	f.Add("-- old\nselect 1;\n", "++ new\nselect 1;\n", uint8(3))
	f.Add("@@ a\n*** End Patch\n\\ b\n", "@@ a\n*** End Patch\ndiff --git a/a b/a\n", uint8(3))
	f.Fuzz(func(t *testing.T, before, after string, context uint8) {
		if before == after || strings.Contains(before+after, "\r") {
			return
		}
		diff, err := udiff.ToUnified("a/n", "b/n", before, udiff.Lines(before, after), int(context%4))
		if err != nil {
			t.Fatal(err)
		}
		check(t, before, after, diff)
	})
}

func wantApplied(t *testing.T, patch string, sections []Section, before, after string) {
	t.Helper()
	if len(sections) != 1 {
		t.Fatalf("%q has %d sections", patch, len(sections))
	}
	if got, ok := applyHunks(before, sections[0].hunks, func(int) bool { return true }); !ok || got != after {
		t.Fatalf("%q turns %q into %q (%v), want %q", patch, before, got, ok, after)
	}
}

func FuzzADiffLeadsFromEachTextToTheOther(f *testing.F) {
	// Only the counts, which are not trusted, could tell these lines from the start of another file.
	likeHeader := regexp.MustCompile(`\n--- .*\n\+\+\+ .*\n@@`)
	fuzzDiffs(f, func(t *testing.T, before, after, diff string) {
		if likeHeader.MatchString(diff) {
			return
		}
		wantApplied(t, diff, ParseUnified(diff, false), before, after)
		wantApplied(t, diff, ParseUnified(diff, true), after, before)
	})
}

// Codex's hunks have no line numbers, so only one that holds the whole file has a single right place.
func FuzzACodexPatchLeadsToItsText(f *testing.F) {
	fuzzDiffs(f, func(t *testing.T, before, after, _ string) {
		before, after = before+"\n", after+"\n"
		diff, err := udiff.ToUnified("a/n", "b/n", before, udiff.Lines(before, after), len(before))
		if err != nil {
			t.Fatal(err)
		}
		patch := "*** Begin Patch\n*** Update File: n\n@@\n" + strings.SplitN(diff, "\n", 4)[3] + "*** End Patch\n"
		sections, err := ParseCodex(patch)
		if err != nil {
			t.Fatalf("%q: %v", patch, err)
		}
		wantApplied(t, patch, sections, before, after)
	})
}
