// Package dashboard serves a page about one project, and its JSON API, on loopback. It opens the store for each request
// and never holds it in between. docs/reference/dashboard.md describes both.
package dashboard

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"worldmodel/internal/loopback"
	"worldmodel/internal/project"
)

//go:embed page/*.html page/*.css page/*.svg page/*.js page/views/*.js
var page embed.FS

const (
	// who is the dashboard's name in the ledger.
	who = "dashboard"

	usualLockWait = 3 * time.Second
	transferTime  = 30 * time.Second
	maxHeader     = 64 << 10 // with the cookies of every other server on this machine

	// policy allows only our own files, and with trusted types no script can turn a text into markup.
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)

// Options say what is served.
type Options struct {
	Project  project.Project
	Env      project.Env
	Port     int // 0 takes any free one
	ReadOnly bool
}

// Server has its port, and answers once Serve is called.
type Server struct {
	Options
	listener net.Listener
	token    string
	ticket   ticket
	lockWait time.Duration
	changing sync.Mutex
	scanner  *scanner
}

// Listen takes the port.
func Listen(options Options) (*Server, error) {
	if options.Port < 0 || options.Port > math.MaxUint16 {
		return nil, fmt.Errorf("there is no port %d; give --port a number up to 65535, or leave it out for any free one", options.Port)
	}
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: options.Port})
	if err != nil {
		return nil, fmt.Errorf("cannot listen on port %d: %w; choose another --port, or leave it out for any free one", options.Port, errors.Unwrap(err))
	}
	return &Server{Options: options, listener: listener, token: rand.Text(), lockWait: usualLockWait}, nil
}

// URL opens the page. The token is in its fragment, which a browser sends to nobody.
func (s *Server) URL() string { return s.origin() + "/#token=" + s.token }

func (s *Server) origin() string { return "http://" + s.listener.Addr().String() }

// Serve answers until ctx ends, and then lets the changes under way finish.
func (s *Server) Serve(ctx context.Context) error {
	s.scanner = &scanner{stopping: ctx, dir: s.Project.Store}
	web := &http.Server{
		Handler: http.HandlerFunc(s.answer), BaseContext: func(net.Listener) context.Context { return ctx },
		MaxHeaderBytes: maxHeader, ReadTimeout: transferTime, WriteTimeout: backtestTime + transferTime,
	}
	return loopback.Serve(ctx, web, s.listener, transferTime, s.scanner.running.Wait)
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "Cache-Control": "no-store",
		"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
	} {
		w.Header().Set(name, value)
	}
	switch err := checkSite(r); {
	case err != nil:
		sendFailure(w, err)
	case strings.HasPrefix(r.URL.Path, "/api/"):
		s.serveAPI(w, r)
	default:
		serveFile(w, r)
	}
}

// serveFile needs no token, as the files are the same for every project.
func serveFile(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	if name == "/" {
		name = "/index.html"
	}
	content, err := page.ReadFile("page" + name)
	if err != nil || r.Method != http.MethodGet && r.Method != http.MethodHead {
		sendFailure(w, fail(notFound, "there is no such page; use the address that `world-model dashboard` printed"))
		return
	}
	// The system's own table may be wrong about scripts, as Windows' often is.
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(content) // fails only if the client has gone
}
