// Command world-model manages rules, memories and the harnesses' configuration.
package main

import (
	"os"

	"worldmodel/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr, os.Getenv))
}
