package terms

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"The deploys aren't running":   "deploy run",
		"Ana’s children wrote it":      "ana child write",
		"`releaseGate`":                "releas gate releaseg",
		"RELEASE_GATE":                 "releas gate releaseg",
		"HTTPServer URLs":              "http server httpserver url",
		`src\cart.ts, src/cart.ts.`:    "src cart ts cart.ts src/cart.ts src cart ts cart.ts src/cart.ts",
		"std::vec --dry-run":           "std vec std.vec dri run dryrun",
		"Go 1.26, C++ or C#":           "go 1 26 1.26 c++ c#",
		"wait...stop":                  "wait stop",
		"CAFÉ cafe\u0301 ｃａｆｅ Straße":  "cafe cafe cafe strass",
		"zero\u200bwidth bad\xffbytes": "zerowidth bad byte",
		"ΟΔΟΣ οδός":                    "οδοσ οδοσ",
		"красный и красная":            "красн красн",
		"数据库port":                      "数 据 数据 库 据库 port",
		"타입을 값":                        "타입 입을 값",
		"ｻｰﾊﾞｰ":                        "サー ーバ バー",
		"what is it? -- ...":           "",
	} {
		if got := strings.Join(Of(text), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func FuzzTerms(f *testing.F) {
	for _, seed := range []string{"getHTTP_v2/a.b::c's", "数据\xff库 й ǅ", strings.Repeat("é", 99), "a-'-b c++"} {
		f.Add(seed)
	}
	var used Scanner
	f.Fuzz(func(t *testing.T, text string) {
		var again []string
		used.Scan(text, func(token Token) { again = append(again, token.Term) })
		if found := Of(text); !slices.Equal(found, again) {
			t.Fatalf("a new scanner gives %q and a used one %q", found, again)
		}
		for _, term := range again {
			if term == "" || len(term) > maxLength || !utf8.ValidString(term) ||
				strings.ContainsFunc(term, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
				t.Fatalf("%q is no term", term)
			}
		}
	})
}
