package aftermath

import (
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/rules"
	"worldmodel/internal/sysfile"
)

const (
	baselineFormat  = "baseline 1"
	maxBaselineSize = 32 << 20
)

// baseline is what is known of a worktree's files between calls. A file that it does not name is as at HEAD.
type baseline struct {
	session  string // the conversation that took it
	at       time.Time
	took     time.Duration // how long git needed
	position string
	state    state
	ruled    string // a folder with rules about content, if the root has none
	dirty    map[string]survey
}

type state string

const (
	taken   state = "taken"
	tooSlow state = "slow"
	noRules state = "no rules" // no folder has a rule about content
)

// survey is what a file broke when it was last read. The zero value knows nothing.
type survey struct {
	stamp  string // of the file; "" if it has to be read again
	rules  string // which rules it was read with
	text   string // a fingerprint
	shape  uint32
	traces []rules.Trace
}

// encode joins fields with zero bytes, which no path holds. The hook reads this before a call, when JSON costs too much.
func (b baseline) encode() []byte {
	fields := []string{baselineFormat, b.session, number(b.at.UnixNano()), number(int64(b.took)), b.position, string(b.state), b.ruled}
	for name, s := range b.dirty {
		fields = append(fields, name, s.stamp, s.rules, s.text, number(int64(s.shape)), encodeTraces(s.traces))
	}
	return []byte(strings.Join(append(fields, baselineFormat), "\x00"))
}

// decodeBaseline returns the zero value for data that is damaged.
func decodeBaseline(data []byte) baseline {
	const inHeader, perRecord = 7, 6
	f := strings.Split(string(data), "\x00")
	if len(f) <= inHeader || (len(f)-inHeader)%perRecord != 1 || f[0] != baselineFormat || f[len(f)-1] != baselineFormat {
		return baseline{}
	}
	b := baseline{f[1], time.Unix(0, parse(f[2])), time.Duration(parse(f[3])), f[4], state(f[5]), f[6], map[string]survey{}}
	for f = f[inHeader:]; len(f) > 1; f = f[perRecord:] {
		b.dirty[f[0]] = survey{stamp: f[1], rules: f[2], text: f[3], shape: uint32(parse(f[4])), traces: decodeTraces(f[5])}
	}
	return b
}

func encodeTraces(traces []rules.Trace) string {
	var numbers []string
	for _, t := range traces {
		numbers = append(numbers, number(int64(t.Pattern)), number(int64(t.Line)), number(int64(t.Call)))
	}
	return strings.Join(numbers, " ")
}

func decodeTraces(text string) (traces []rules.Trace) {
	for n := strings.Fields(text); len(n) >= 3; n = n[3:] {
		traces = append(traces, rules.Trace{Pattern: uint32(parse(n[0])), Line: uint32(parse(n[1])), Call: uint32(parse(n[2]))})
	}
	return traces
}

func number(n int64) string { return strconv.FormatInt(n, 36) }

func parse(text string) int64 {
	n, _ := strconv.ParseInt(text, 36, 64)
	return n
}

func sumOf(sets []*rules.Set) string {
	var sum uint32
	for _, set := range sets {
		sum = sum*31 + set.Sum()
	}
	return number(int64(sum))
}

func (w Worktree) baselinePath() string { return string(w.File) + ".baseline" }

func (w Worktree) load() baseline {
	data, _ := sysfile.Read(w.baselinePath(), maxBaselineSize) // none is as good as a damaged one
	return decodeBaseline(data)
}

func (w Worktree) save(b baseline) error {
	if err := w.File.MakeFolder(); err != nil {
		return err
	}
	return atomicfile.WriteCache(w.baselinePath(), b.encode())
}
