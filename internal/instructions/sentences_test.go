package instructions

import (
	"fmt"
	"strings"
	"testing"

	"worldmodel/internal/rulefile"
)

const declaredEval = fence + "constraint\nrule: no-eval\nforbid: eval(\n" + fence + "\n"

func TestDeclaredRulesOutliveTheTimeForSentences(t *testing.T) {
	reader := NewReader(files{"AGENTS.md": noNpm + declaredEval}.make(t).Root)
	reader.Allow(0)
	loaded := rulefile.Loaded{Files: reader.Folder("")}
	got, problems := loaded.Rules(), loaded.Problems()
	if len(got) != 1 || got[0].ID != "no-eval" || len(problems) != 1 || !strings.HasPrefix(problems[0].String(), "AGENTS.md: its sentences could not") {
		t.Errorf("got %s", describe(loaded))
	}
}

func TestOneFileLeavesRoomForTheNext(t *testing.T) {
	var many strings.Builder
	for i := range maxEnforced + 1 {
		fmt.Fprintf(&many, "- Never run `tool%d`.\n", i)
	}
	loaded := load(t, files{"AGENTS.md": many.String(), "CLAUDE.md": noNpm}.make(t))
	if problems := loaded.Problems(); len(loaded.Rules()) != maxEnforced+1 || len(problems) != 1 || problems[0].Line != maxEnforced+1 {
		t.Errorf("got %d rules and %v", len(loaded.Rules()), problems)
	}
}

func TestASkippedLineIsReported(t *testing.T) {
	long := strings.Repeat("So. ", 3000) + noNpm
	problems := load(t, files{"AGENTS.md": "# A\n" + long + long}.make(t)).Problems()
	if len(problems) != 1 || problems[0].Line != 2 || !strings.Contains(problems[0].Text, "1 more") {
		t.Errorf("got %v", problems)
	}
}

func TestALargeFileIsLeftWhenTimeIsUp(t *testing.T) {
	reader := NewReader(files{"AGENTS.md": strings.Repeat("\n", maxLateFile) + declaredEval}.make(t).Root)
	reader.Allow(0)
	if loaded := (rulefile.Loaded{Files: reader.Folder("")}); len(loaded.Rules()) > 0 || len(loaded.Problems()) != 1 {
		t.Errorf("got %s", describe(loaded))
	}
}
