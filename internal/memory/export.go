package memory

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// Export returns the memory as a line of the export format, without the line's end.
func (m Memory) Export() (json.RawMessage, error) {
	extra := m.Extra
	m.Extra = nil
	line, err := m.Record()
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(extra)) {
		quoted, _ := json.Marshal(name)
		line = slices.Concat(bytes.TrimSuffix(line, []byte("}")), []byte(","), quoted, []byte(":"), extra[name], []byte("}"))
	}
	return line, nil
}
