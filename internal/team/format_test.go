package team

import (
	"os"
	"strings"
	"testing"

	"worldmodel/kv"
	"worldmodel/kv/pgkv"
)

func TestAFeedOfFormat1IsReadWholeAndItsSenderGoesOn(t *testing.T) {
	t.Parallel()
	const fixture = "../../testdata/stores/format-3/"
	sender, newcomer, address := newClone(t), newClone(t), newDatabase(t)
	rows, err := os.ReadFile(fixture + "feed.txt")
	sender.must(err)
	db, err := pgkv.Open(address, "project/shop")
	sender.must(err)
	defer db.Close()
	sender.must(db.Update(t.Context(), func(tx kv.Writer) error {
		for row := range strings.Lines(string(rows)) {
			key, value, _ := strings.Cut(strings.TrimSpace(row), " ")
			sender.must(tx.Set(key, []byte(value)))
		}
		return nil
	}))
	sender.must(os.CopyFS(string(sender.Store), os.DirFS(fixture+"store")))
	if fetched, sent := newcomer.join(address), sender.join(address); fetched.Received != 37 || sent.Sent != 1 || sent.Received != 0 {
		t.Errorf("the newcomer: %s The sender: %s", fetched, sent)
	}
	settle(sender, newcomer)
}
