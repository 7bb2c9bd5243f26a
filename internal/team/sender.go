package team

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

func randomName() string { return strings.ToLower(rand.Text()[:12]) }

// sender is the random name on the entries that a store has sent, until it has heard of them all. It is kept outside the
// database and no longer than that, so that a copy of a clone, or a backup of it, takes no later entry for its own.
type sender struct {
	file, name string
}

func senderOf(dir project.Store) *sender {
	file := filepath.Join(dir.Team(), "sender")
	name, _ := sysfile.Read(file, maxName) // mostly there is none
	return &sender{file, string(name)}
}

// sign is called just before entries are committed.
func (s *sender) sign() (name string, err error) {
	if s.name == "" {
		s.name = randomName()
		err = atomicfile.WriteCache(s.file, []byte(s.name))
	}
	return s.name, err
}

func (s *sender) retire() {
	_ = os.Remove(s.file) // mostly there is none
}
