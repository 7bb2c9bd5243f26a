package patch

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const cutShort = "*** Begin Patch\n*** Delete File: a\n*** Update File: b\n*** Move to: c \n@@\n same\n-old\n+new\n*** Add File: d\n+one\n+tw"

func TestAPatchThatWasCutShortIsSkimmed(t *testing.T) {
	var got []string
	for file := range SkimCodex(cutShort) {
		removed, added := file.Lines()
		got = append(got, fmt.Sprintf("%s %t %t %q %q", file.Path, file.IsNew, file.Deleted, removed, added))
	}
	want := []string{`a false true "" ""`, `b false false "" ""`, `c false false "old\n" "new"`, `d true false "" "one\ntw"`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzSkimmingInventsNothing(f *testing.F) {
	f.Add(cutShort)
	f.Fuzz(func(t *testing.T, text string) {
		size := 0
		for file := range SkimCodex(text) {
			removed, added := file.Lines()
			if size += len(file.Path) + len(removed) + len(added); size > len(text) || !strings.Contains(text, file.Path) {
				t.Fatalf("%+v is not in the patch", file)
			}
		}
	})
}
