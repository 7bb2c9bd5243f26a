package transcript

import (
	"os"
	"slices"

	"worldmodel/internal/action"
)

// lastSpan is how much of a transcript's end is searched, in bytes.
const lastSpan = 256 << 10

// LastCall returns the newest call near the end of a transcript, whether it ran or not. With none, its Tool is Other.
func LastCall(harness, path string) (last action.Call) {
	all := formats()
	at := slices.IndexFunc(all, func(f format) bool { return f.harness == harness })
	info, err := os.Stat(path)
	if at < 0 || err != nil || !info.Mode().IsRegular() {
		return last
	}
	f := File{Harness: harness, Path: path, format: all[at]}
	_ = f.read(Position{}, func(Row) bool { return false }) // the header says how the rest is written
	err = f.read(Position{Offset: max(0, info.Size()-lastSpan)}, func(row Row) bool {
		for _, entry := range row.Entries {
			if entry.Who == Call {
				last = entry.Call
			}
		}
		return true
	})
	if err != nil {
		return action.Call{}
	}
	return last
}
