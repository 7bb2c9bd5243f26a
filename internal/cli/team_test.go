package cli_test

import (
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"worldmodel/internal/pgtest"
)

// TestTeamScripts gives each script a database at $URL, and at $SILENT a server that takes connections and never answers.
func TestTeamScripts(t *testing.T) {
	server := pgtest.New(t)
	silent, calls := listenSilently(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "../../testdata/team",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			address, err := server.NewDatabase()
			env.Setenv("URL", address)
			env.Setenv("SILENT", "postgres://team@"+silent+"/db?connect_timeout=2")
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// as NAME acts in that user's clone, with their home folder.
			"as": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv("HOME", filepath.Join(ts.Getenv("WORK"), args[0]+"-home"))
				ts.Check(os.MkdirAll(ts.Getenv("HOME"), 0o700))
				ts.Check(ts.Chdir(filepath.Join(ts.Getenv("WORK"), args[0])))
			},
			// hook EVENT TEXT sends a prompt, or else a shell command.
			"hook": func(ts *testscript.TestScript, _ bool, args []string) {
				payload, _ := json.Marshal(map[string]any{
					"hook_event_name": args[0], "session_id": "s", "cwd": ts.MkAbs("."), "source": "startup",
					"prompt": args[1], "tool_name": "Bash", "tool_use_id": args[1], "tool_input": map[string]string{"command": args[1]},
				})
				ts.Check(os.WriteFile(ts.MkAbs("../payload"), payload, 0o600))
				ts.Check(ts.Exec("sh", "-c", "world-model-hook claude <../payload"))
			},
			"sql": func(ts *testscript.TestScript, _ bool, args []string) {
				rows, err := server.SQL(ts.Getenv("URL"), args[0])
				ts.Check(err)
				_, _ = ts.Stdout().Write([]byte(rows))
			},
			"replace": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(ts.ReadFile(args[0]), args[1], args[2])), 0o600))
			},
			// await FILE TEXT outwaits an exchange that has taken longer than a hook waits.
			"await": func(ts *testscript.TestScript, _ bool, args []string) {
				for end := time.Now().Add(time.Minute); !strings.Contains(ts.ReadFile(args[0]), args[1]); time.Sleep(20 * time.Millisecond) {
					if time.Now().After(end) {
						ts.Fatalf("%s never got %s", args[0], args[1])
					}
				}
			},
			"called": func(ts *testscript.TestScript, never bool, _ []string) {
				if (calls.Load() == 0) != never {
					ts.Fatalf("the silent server has had %d calls", calls.Load())
				}
			},
		},
	})
}

func listenSilently(t *testing.T) (address string, calls *atomic.Int32) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	calls = new(atomic.Int32)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			defer conn.Close()
			calls.Add(1)
		}
	}()
	return listener.Addr().String(), calls
}
