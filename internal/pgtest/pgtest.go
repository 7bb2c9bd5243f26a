// Package pgtest runs a PostgreSQL server of its own on loopback, for tests and benchmarks.
package pgtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"
)

// Password is that of the server's only role.
const Password = "pg-test-pass"

// ErrNotInstalled is returned if the machine has no server.
var ErrNotInstalled = errors.New("no PostgreSQL server is installed; install Debian's package postgresql, or put initdb on PATH")

// Server has its files in a temporary folder.
type Server struct {
	programs, dir string
	port          int
	settings      []string
	process       *exec.Cmd
	ended         chan struct{}
	databases     atomic.Int32
}

// Start makes a cluster and runs it with some settings, such as "fsync=off". Remove ends it.
func Start(settings ...string) (s *Server, err error) {
	s = &Server{programs: findPrograms(), settings: settings}
	if s.programs == "" {
		return nil, ErrNotInstalled
	}
	if s.dir, err = os.MkdirTemp("", "pgtest-"); err != nil {
		return nil, err
	}
	if err = s.initialize(); err == nil {
		err = s.Resume()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.dir))
	}
	return s, nil
}

func findPrograms() string {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is sound
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		return ""
	}
	target, _ := filepath.EvalSymlinks(found[len(found)-1])
	return filepath.Dir(cmp.Or(target, found[len(found)-1]))
}

func (s *Server) initialize() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.port = listener.Addr().(*net.TCPAddr).Port
	if err := errors.Join(listener.Close(), giveToServer(s.dir), os.WriteFile(filepath.Join(s.dir, "password"), []byte(Password), 0o644)); err != nil {
		return err
	}
	_, err = s.run("initdb", "--pgdata=data", "--username=team", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync")
	return err
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.programs, program), args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.dir, []string{"HOME=" + s.dir, "LC_ALL=C"}, asServer()
	return cmd
}

func (s *Server) run(program string, args ...string) (string, error) {
	output, err := s.command(program, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, output)
	}
	return string(output), nil
}

// Resume starts a server that has crashed, and waits until it answers.
func (s *Server) Resume() error {
	args := []string{"-D", "data", "-p", strconv.Itoa(s.port), "-c", "listen_addresses=127.0.0.1", "-c", "unix_socket_directories="}
	for _, setting := range s.settings {
		args = append(args, "-c", setting)
	}
	process, ended := s.command("postgres", args...), make(chan struct{})
	if err := process.Start(); err != nil {
		return err
	}
	s.process, s.ended = process, ended
	go func() {
		_ = process.Wait() // it is ended by a signal
		close(ended)
	}()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for {
		_, err := s.SQL(s.address("postgres"), "SELECT 1")
		if err == nil {
			return nil
		}
		select {
		case <-time.After(20 * time.Millisecond):
			continue
		case <-ended:
		case <-ctx.Done():
			s.Crash()
		}
		return fmt.Errorf("the server did not start: %w", err)
	}
}

// Crash ends the server at once, with no checkpoint and no goodbye to its clients.
func (s *Server) Crash() {
	_ = s.process.Process.Signal(quit) // it may have ended already
	<-s.ended
}

// Remove ends the server and deletes its files.
func (s *Server) Remove() {
	s.Crash()
	_ = os.RemoveAll(s.dir) // it is a temporary folder
}

func (s *Server) address(database string) string {
	return fmt.Sprintf("postgres://team:%s@127.0.0.1:%d/%s", Password, s.port, database)
}

// NewDatabase returns the address of an empty database.
func (s *Server) NewDatabase() (string, error) {
	name := "db" + strconv.Itoa(int(s.databases.Add(1)))
	_, err := s.SQL(s.address("postgres"), "CREATE DATABASE "+name)
	return s.address(name), err
}

// SQL runs statements in a database, and returns the rows as lines.
func (s *Server) SQL(address, statements string) (string, error) {
	return s.run("psql", "--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--command", statements, address)
}
