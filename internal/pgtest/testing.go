package pgtest

import (
	"errors"
	"os"
	"testing"
)

// New starts a server for one test. On a machine that has none it skips the test, unless WORLD_MODEL_TEST_POSTGRES is "required".
func New(t testing.TB) *Server {
	t.Helper()
	s, err := Start("fsync=off") // a crash of the server loses nothing that the kernel has
	if errors.Is(err, ErrNotInstalled) && os.Getenv("WORLD_MODEL_TEST_POSTGRES") != "required" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Remove)
	return s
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
