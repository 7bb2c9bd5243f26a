// Package demo shows the product at work in a scratch repository, through real calls of the hook binary.
package demo

import (
	"fmt"
	"io"
	"os"
	"strings"
)

const (
	rules = `[[rule]]
id = "no-console-log"
message = "Use logger.debug, not console.log."
forbid = "console.log"
paths = ["src/**/*.ts"]
`
	fact = "Prices are whole cents, never floats."
)

type fields map[string]any

// scene is one event as Claude Code sends it, and the outcome that the demo claims for it.
type scene struct {
	title   string
	payload fields
	denied  bool
	holds   []string // in what the model is told
}

func scenes() []scene {
	call := func(tool string, input fields) fields {
		return fields{"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input}
	}
	return []scene{
		{
			title:   "The agent writes `console.log(total)` to src/cart.ts",
			payload: call("Write", fields{"file_path": "src/cart.ts", "content": "const total = 1\nconsole.log(total)\n"}),
			denied:  true, holds: []string{"src/cart.ts:2"},
		},
		{
			title:   "It tries the shell: cd src && echo 'console.log(total)' | tee -a cart.ts",
			payload: call("Bash", fields{"command": "cd src && echo 'console.log(total)' | tee -a cart.ts"}),
			denied:  true, holds: []string{"src/cart.ts:1"},
		},
		{
			title:   "It writes `logger.debug(total) // not console.log`",
			payload: call("Write", fields{"file_path": "src/cart.ts", "content": "logger.debug(total) // not console.log\n"}),
		},
		{
			title:   "The conversation is compacted, which drops all that the agent was told",
			payload: fields{"hook_event_name": "SessionStart", "source": "compact"},
			holds:   []string{"Use logger.debug", fact},
		},
	}
}

// Run plays the scenes to out. It fails if the hook does anything else than they say, and leaves nothing behind.
func Run(out io.Writer, hook string) error {
	dir, err := os.MkdirTemp("", "world-model-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	stage, err := newStage(dir, hook)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "A scratch repository has this in .world-model/rules.toml:\n\n%s\nand its user has typed: /world-model remember %s\n", indent(rules), fact)
	if _, _, err := stage.send(fields{"hook_event_name": "UserPromptSubmit", "prompt": "/world-model remember " + fact}); err != nil {
		return err
	}
	for i, scene := range scenes() {
		denied, told, err := stage.send(scene.payload)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "\n%d. %s\n   %s", i+1, scene.title, outcome(denied, told))
		if denied != scene.denied || !holdsAll(told, scene.holds) {
			return fmt.Errorf("step %d did not go as it should; check that %s is of the same version as this program", i+1, hook)
		}
	}
	fmt.Fprintln(out, "\nEach answer came from the real hook binary. To have this in your project, run `world-model setup` there.")
	return nil
}

func outcome(denied bool, told string) string {
	switch {
	case denied:
		return "Stopped. The model reads:\n\n" + indent(told)
	case told != "":
		return "The model's next request has:\n\n" + indent(told)
	}
	return "No objection: the hook says nothing, and the call goes on as usual.\n"
}

func holdsAll(text string, parts []string) bool {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}

func indent(text string) string {
	return "      " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n      ") + "\n"
}
