package demo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tidwall/gjson"

	"worldmodel/internal/project"
)

// stage is a scratch repository with a home folder of its own, so that none of the user's rules or data take part.
type stage struct {
	root, hook string
	environ    []string
}

func newStage(dir, hook string) (stage, error) {
	s := stage{root: filepath.Join(dir, "shop"), hook: hook, environ: []string{"HOME=" + dir, "USERPROFILE=" + dir, "PATH=" + os.Getenv("PATH")}}
	file := filepath.Join(s.root, project.RulesPath)
	err := errors.Join(
		os.MkdirAll(filepath.Dir(file), 0o700), os.Mkdir(filepath.Join(s.root, "src"), 0o700), os.WriteFile(file, []byte(rules), 0o600),
	)
	if err != nil {
		return s, err
	}
	if output, err := s.command("git", "init", "-q").CombinedOutput(); err != nil {
		return s, fmt.Errorf("the demo needs git: %w %s", err, output)
	}
	return s, nil
}

func (s stage) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.root, s.environ
	return cmd
}

// send returns whether the hook denied the event, and what it gave the model.
func (s stage) send(payload fields) (denied bool, told string, err error) {
	payload["session_id"], payload["cwd"] = "demo", s.root
	input, err := json.Marshal(payload)
	if err != nil {
		return false, "", err
	}
	hook := s.command(s.hook, "claude")
	hook.Stdin = bytes.NewReader(input)
	output, err := hook.Output()
	if err != nil {
		return false, "", fmt.Errorf("run %s: %w", s.hook, err)
	}
	reply := gjson.GetBytes(output, "hookSpecificOutput")
	return reply.Get("permissionDecision").Str == "deny", reply.Get("permissionDecisionReason").Str + reply.Get("additionalContext").Str, nil
}
