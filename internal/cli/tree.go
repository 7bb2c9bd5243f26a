package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
)

// Tree returns all the commands, to be described and not run. It knows nothing of this machine's environment.
func Tree() *cobra.Command {
	root := newRoot(&app{stdin: strings.NewReader(""), stdout: io.Discard, stderr: io.Discard, env: func(string) string { return "" }}, nil)
	root.InitDefaultVersionFlag()
	return root
}
