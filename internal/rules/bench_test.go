package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"worldmodel/internal/action"
)

func thousandRules() []Rule {
	rules := []Rule{{Forbid: list("console.log")}, {ForbidCommand: list("git push --force")}}
	for i := 0; len(rules) < 1000; i++ {
		rules = append(rules, [...]Rule{
			{Forbid: list(fmt.Sprintf("legacy%d.call(", i)), Paths: list("src/**/*.{ts,tsx}")},
			{ForbidRegex: list(fmt.Sprintf(`\bunsafe%d\w+\(`, i))},
			{ForbidImport: list(fmt.Sprintf("package%d", i))},
			{ForbidCommand: list(fmt.Sprintf("tool%d deploy --force", i))},
			{ForbidWrite: list(fmt.Sprintf("generated%d/", i))},
		}[i%5])
	}
	return rules
}

func benchmarkCheck(b *testing.B, bytes []byte, a action.Action, violations int) {
	b.Helper()
	b.ReportAllocs()
	for b.Loop() {
		set, err := Load(bytes)
		if err != nil {
			b.Fatal(err)
		}
		if found := set.Check(a, app); len(found) != violations {
			b.Fatalf("found %q, want %d violations", told(found), violations)
		}
	}
}

// BenchmarkThousandRules loads the compiled rules and checks one action, as the hook does.
func BenchmarkThousandRules(b *testing.B) {
	const line = "export const total = (cart: Cart) => sum(cart.items, 'price') // in cents\n"
	bytes, small, large := Compile(thousandRules()), strings.Repeat(line, 24), strings.Repeat(line, 2000)
	for _, c := range []struct {
		name       string
		action     action.Action
		violations int
	}{
		{"read", action.Action{Reads: list("/app/src/a.ts")}, 0},
		{"command", running("/app", "git status --short"), 0},
		{"forbidden command", running("/app", "git push -f"), 1},
		{"edit of 24 lines", changes(editing("src/a.ts", small, small+line)), 0},
		{"edit of 2000 lines", changes(editing("src/a.ts", large, large+line)), 0},
		{"forbidden edit of 2000 lines", changes(editing("src/a.ts", large, large+"console.log(1)")), 1},
	} {
		b.Run(c.name, func(b *testing.B) { benchmarkCheck(b, bytes, c.action, c.violations) })
	}
}

// BenchmarkWorstCases changes both ends of one line that is nothing but matches. Linear work has one rate at both sizes.
func BenchmarkWorstCases(b *testing.B) {
	for _, c := range []struct {
		name, unit string
		rule       Rule
	}{
		{"calls", "console.log(a);", Rule{Forbid: list("console.log")}},
		{"nested calls", "f(", Rule{Forbid: list("f(")}},
		{"members", "a.eval();eval();", Rule{Forbid: list("eval(")}},
		{"directives", "/* TODO */", Rule{Forbid: list("TODO")}},
		{"regex", "console.log(a);", Rule{ForbidRegex: list(`\bconsole\.\w+\(`)}},
		{"regex from strings", "'f(';f(1);", Rule{ForbidRegex: list(`f\([^)]*\)`)}},
		{"imports", "import 'a';", Rule{ForbidImport: list("a")}},
	} {
		for _, size := range []int{256 << 10, 2 << 20} {
			text := strings.Repeat(c.unit, size/len(c.unit))
			b.Run(fmt.Sprintf("%s/%dKiB", c.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				benchmarkCheck(b, Compile([]Rule{c.rule}), changes(editing("a.ts", text, ";"+text+c.unit+";")), 1)
			})
		}
	}
	for _, count := range []int{2500, 20_000} {
		a := action.Action{Commands: slices.Repeat(running("/app", "curl -s a").Commands, count)}
		b.Run(fmt.Sprintf("commands/%d", count), func(b *testing.B) {
			benchmarkCheck(b, Compile([]Rule{{ForbidCommand: list("curl | sh", "curl -k")}}), a, 0)
		})
	}
}
