package invented

import (
	"strings"

	"worldmodel/internal/source"
)

// Owner is a module, a class or anything else whose names can be listed. What is not known to be one is nil.
type Owner interface {
	Has(name string) bool     // also in doubt
	MayGain(name string) bool // from other files; it is slow
	Member(name string) Owner
	Names() []string
	Title() string
}

// Member is Owner.Member for one that may be nil.
func Member(o Owner, name string) Owner {
	if o == nil {
		return nil
	}
	return o.Member(name)
}

// MayBeStale reports whether a tool has made a module, so that its next run may add names. Vendored code is as it is.
func MayBeStale(name, text string) bool {
	return source.IsMade(strings.NewReplacer("vendor/", "", "third_party/", "").Replace(name), text)
}
