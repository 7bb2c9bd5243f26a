package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/mcp"
	"worldmodel/internal/mcphttp"
)

// firstMessageWait is how long a client on standard input has to show itself, before a fault of HTTP is reported.
const firstMessageWait = 2 * time.Second

// transportFlags choose how `mcp` is reached. Each wins over its variable.
type transportFlags struct {
	transport string
	http      mcphttp.Settings
}

func addTransportFlags(cmd *cobra.Command) *transportFlags {
	f, flags := new(transportFlags), cmd.Flags()
	flags.StringVar(&f.transport, "transport", "", "serve on this `transport`, stdio or http (default WORLD_MODEL_TRANSPORT, or stdio); each HTTP flag implies http")
	flags.StringVar(&f.http.Host, "host", "", "HTTP: listen on this `address`; any but loopback needs a token (default 127.0.0.1)")
	flags.StringVar(&f.http.Port, "port", "", "HTTP: listen on this `port`, or with 0 on any free one (default 8765)")
	flags.StringVar(&f.http.Path, "path", "", "HTTP: serve MCP at this `path` (default /mcp)")
	flags.StringSliceVar(&f.http.AllowHosts, "allow-host", nil, "HTTP: also answer to these host `names`, such as a tunnel's; needs a token")
	flags.StringVar(&f.http.TokenFile, "token-file", "", "HTTP: require the bearer token in this `file`, or else the one in WORLD_MODEL_HTTP_TOKEN")
	return f
}

func (f *transportFlags) serve(cmd *cobra.Command, a *app, server *mcp.Server) error {
	ctx, named := cmd.Context(), f.transport
	if slices.ContainsFunc([]string{"host", "port", "path", "allow-host", "token-file"}, cmd.Flags().Changed) {
		if named = cmp.Or(named, "http"); strings.EqualFold(named, "stdio") {
			return errors.New("--transport stdio takes no HTTP flags; leave out one or the other")
		}
	}
	transport := strings.ToLower(strings.TrimSpace(cmp.Or(named, a.env("WORLD_MODEL_TRANSPORT"))))
	if transport == "" || transport == "stdio" {
		return server.ServeStdio(ctx, a.stdin, a.stdout)
	}
	serveHTTP := func(ctx context.Context) error {
		if transport != "http" && transport != "streamable-http" {
			return fmt.Errorf("there is no transport %q; --transport and WORLD_MODEL_TRANSPORT take stdio or http", transport)
		}
		return f.serveHTTP(ctx, a, server)
	}
	if named != "" || isDevice(a.stdin) {
		return serveHTTP(ctx)
	}
	return a.serveUnlessSpokenTo(ctx, server, serveHTTP)
}

func (f *transportFlags) serveHTTP(ctx context.Context, a *app, server *mcp.Server) error {
	settings := mcphttp.Settings{
		Host:       cmp.Or(f.http.Host, a.env("WORLD_MODEL_HTTP_HOST")),
		Port:       cmp.Or(f.http.Port, a.env("WORLD_MODEL_HTTP_PORT")),
		Path:       cmp.Or(f.http.Path, a.env("WORLD_MODEL_HTTP_PATH")),
		AllowHosts: []string{cmp.Or(strings.Join(f.http.AllowHosts, ","), a.env("WORLD_MODEL_HTTP_ALLOW_HOSTS"))},
		TokenFile:  cmp.Or(f.http.TokenFile, a.env("WORLD_MODEL_HTTP_TOKEN_FILE")),
		Token:      a.env("WORLD_MODEL_HTTP_TOKEN"),
	}
	web, err := mcphttp.Listen(settings)
	if err != nil {
		return err
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	access := "open to every program on this machine"
	if web.HasToken() {
		access = "for clients with the token"
	}
	fmt.Fprintf(a.stderr, "world-model: listening on %s (%s)\n", web.URL(), access)
	if _, err := a.project(); err != nil {
		fmt.Fprintln(a.stderr, "world-model: tools will fail for now:", err)
	}
	return web.Serve(ctx, server.SDK())
}

// serveUnlessSpokenTo serves HTTP, but turns to standard input if a message arrives there. A harness passes on the
// variables of the user's shell, which were meant for another server.
func (a *app) serveUnlessSpokenTo(ctx context.Context, server *mcp.Server, serveHTTP func(context.Context) error) error {
	input := bufio.NewReader(a.stdin)
	web, stop := context.WithCancel(ctx)
	defer stop()
	spoken := make(chan bool, 1)
	go func() {
		found := startsWithJSON(input)
		if spoken <- found; found {
			stop()
		}
	}()
	err := serveHTTP(web)
	var found bool
	switch {
	case web.Err() != nil:
		found = ctx.Err() == nil
	case err != nil:
		select {
		case found = <-spoken:
		case <-time.After(firstMessageWait):
		}
	}
	if !found {
		return err
	}
	fmt.Fprintln(a.stderr, "world-model: a client spoke on standard input, so WORLD_MODEL_TRANSPORT is ignored and HTTP is not served")
	return server.ServeStdio(ctx, input, a.stdout)
}

// startsWithJSON consumes nothing.
func startsWithJSON(input *bufio.Reader) bool {
	for n := 1; ; n++ {
		start, err := input.Peek(n)
		if err != nil {
			return false
		}
		// U+FFFD matches the part of a byte order mark that has been seen so far.
		if rest := bytes.TrimLeft(start, "\uFEFF\uFFFD \t\r\n"); len(rest) > 0 {
			return rest[0] == '{' || rest[0] == '['
		}
	}
}

// isDevice is true of a terminal, which a job in the background must not read.
func isDevice(input io.Reader) bool {
	file, ok := input.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err != nil || info.Mode()&os.ModeCharDevice != 0
}
