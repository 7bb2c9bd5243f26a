package pgtest

import (
	"errors"
	"os"
	"testing"
)

// New starts a server for one test.
func New(t testing.TB) *Server {
	t.Helper()
	s, err := Start("fsync=off") // a crash of the server loses nothing that the kernel has
	Require(t, err)
	t.Cleanup(s.Remove)
	return s
}

// Require takes the error of Start. On a machine without a server it skips the test, unless WORLD_MODEL_TEST_POSTGRES is "required".
func Require(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, ErrNotInstalled) && os.Getenv("WORLD_MODEL_TEST_POSTGRES") != "required" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
}

// Database is NewDatabase for a test.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	address, err := s.NewDatabase()
	if err != nil {
		t.Fatal(err)
	}
	return address
}
