package sed_test

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"worldmodel/internal/action"
	"worldmodel/internal/sed"
)

func budget() func(int) bool {
	left := 1 << 20
	return func(n int) bool {
		left -= n
		return left >= 0
	}
}

// generator makes scripts that end, out of the pieces that people use.
type generator struct {
	*rand.Rand
	extended bool
}

func (g generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) pattern() string {
	var pattern string
	for range 1 + g.IntN(2) {
		pattern += g.oneOf("a", "b", "ab", ".", "[ab]", "[^a]", "[[:space:]]", `\w`, `\s`, `\.`, `\/`, `\n`, "«(a«|b«)", "«(.«)") +
			g.oneOf("", "", "", "*", "«+", "«?", "«{2«}")
	}
	pattern = g.oneOf("", "", "", "^", `\b`, `\<a`) + pattern + g.oneOf("", "", "", "$", `b\>`)
	if g.extended {
		return strings.ReplaceAll(pattern, "«", "")
	}
	return strings.ReplaceAll(pattern, "«", `\`)
}

func (g generator) address() string {
	one := func() string { return g.oneOf("1", "2", "3", "$", "/"+g.pattern()+"/", "/a/", "/B/I") }
	return g.oneOf("", "", one(), one(), one()+"!", one()+","+one(), one()+","+one()+"!", one()+",+1", "0,/b/", "1~2")
}

func (g generator) command(depth int) string {
	switch n := g.IntN(10); {
	case n < 4:
		return g.address() + "s/" + g.pattern() + "/" + g.oneOf("", "X", "<&>", `\n`, `\&\/`, `\t`) + "/" + g.oneOf("", "g", "2", "p", "I", "2g")
	case n < 6:
		return g.address() + g.oneOf("a", "i", "c") + g.oneOf(" new", `\  new`, "\\\nx\\\n y", ` x\ny`)
	case n == 6 && depth < 2:
		return g.address() + "{\n" + g.command(depth+1) + "\n" + g.command(depth+1) + "\n}"
	}
	return g.oneOf(g.address()+g.oneOf("d", "p", "n", "N", "P", "h", "H", "g", "G", "x", "=", "b", "t", "y/ab/ba/"), "$!N;P;D", "3q", "/b/Q")
}

func TestScriptsDoWhatGNUSedDoes(t *testing.T) {
	if version, err := exec.Command("sed", "--version").Output(); err != nil || !strings.Contains(string(version), "(GNU sed)") {
		t.Skip("GNU sed is not installed")
	}
	const rounds = 600
	random, unknown := rand.New(rand.NewPCG(1, 2)), 0
	for range rounds {
		g := generator{random, random.IntN(2) == 0}
		options, flags := sed.Options{Extended: g.extended, Quiet: g.IntN(5) == 0}, "-"
		if options.Extended {
			flags += "E"
		}
		if options.Quiet {
			flags += "n"
		}
		script, text := g.command(0)+g.oneOf("", "\n"+g.command(0)), ""
		for range 1 + g.IntN(5) {
			text += g.oneOf("a", "b", "aab ab", "", " b.a/", "Ab a\r", "ba") + "\n"
		}
		text += g.oneOf("", "", "", "ab")
		got := sed.Parse(script, options, budget()).Apply(text)
		if got == action.Unknown {
			unknown++
			continue
		}
		gnu := exec.Command("sed", flags+"e", script)
		gnu.Stdin, gnu.Env = strings.NewReader(text), []string{"LC_ALL=C"}
		if want, err := gnu.Output(); err != nil || got != string(want) {
			t.Errorf("sed %se %q on %q\n got %q\nwant %q, %v", flags, script, text, got, want, err)
		}
	}
	if unknown > rounds/10 {
		t.Errorf("%d of %d scripts were not understood", unknown, rounds)
	}
}
