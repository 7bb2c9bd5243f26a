package depend

import (
	"fmt"
	"strings"
	"testing"

	"worldmodel/internal/code"
	"worldmodel/internal/gittest"
	"worldmodel/internal/syntax"
)

func TestDependents(t *testing.T) {
	if !syntax.Available {
		t.Skip("needs cgo")
	}
	repo := gittest.New(t)
	repo.Write(gittest.Files{
		"go/go.mod":             "module example.com/shop\n",
		"go/cart/cart.go":       "package cart\ntype Cart struct{}\nfunc New() *Cart { return nil }\nvar limit = 3\n",
		"go/cart/total.go":      "package cart\nfunc (c *Cart) TotalPrice() int { return limit }\nfunc (c *Cart) Close() {}\n",
		"go/cart/shadow.go":     "package cart\nfunc f(limit int) T { return T{New: limit} }\n",
		"go/cart/cart_test.go":  "package cart_test\nimport c \"example.com/shop/cart\"\nvar x = c.New()\n",
		"go/main.go":            "package main\nimport (\n\"os\"\n\"example.com/shop/cart\"\n)\nfunc main() { c := cart.New(); c.TotalPrice(); f := os.Stdin; f.Close() }\n",
		"go/other.go":           "package main\nimport \"example.org/cart\"\nvar y = cart.New()\n",
		"src/app/__init__.py":   "",
		"src/app/user.py":       "class User: pass\ndef load(): pass\n",
		"src/app/json.py":       "def loads(): pass\n",
		"src/app/views.py":      "import json\nfrom .user import User\n",
		"src/app/api/rest.py":   "from .. import user\nuser.load()\n",
		"tests/test_user.py":    "import app.user as u\nu.User()\n",
		"web/tsconfig.json":     `{"extends": "./base", /* note */}`,
		"web/base.json":         `{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}`,
		"web/src/user.ts":       "export class User {}\nexport function find() {}\n",
		"web/src/a.tsx":         "import { User as U } from './user.js'\nimport { Button } from '@shop/ui'\n",
		"web/src/b/index.ts":    "import * as users from '@/user'\nusers.find()\n",
		"web/c.js":              "const { find } = require('./src/user')\nrequire('./src/b')\nrequire('user')\n",
		"ui/package.json":       `{"name": "@shop/ui"}`,
		"ui/src/index.ts":       "export const Button = () => null\n",
		"rs/Cargo.toml":         "[package]\nname = \"my-crate\"\n",
		"rs/src/lib.rs":         "mod net;\nmod util;\nfn f() { util::trim() }\n",
		"rs/src/util.rs":        "pub fn trim() {}\npub struct Span;\n",
		"rs/src/net/mod.rs":     "use crate::{util::{Span, trim as t}, Other};\nuse std::util;\n",
		"rs/tests/all.rs":       "use my_crate::util::*;\nfn f() { trim() }\n",
		"j/a/User.java":         "package a;\npublic class User { static void make() {} }\n",
		"j/a/Same.java":         "package a;\nclass Same { User u; }\n",
		"j/a/Idle.java":         "package a;\nclass Idle {}\n",
		"j/b/One.java":          "package b;\nimport static a.User.make;\nclass One {}\n",
		"j/b/All.java":          "package b;\nimport a.*;\nclass All { User u; }\n",
		"j/b/Foreign.java":      "package b;\nimport z.User;\nclass Foreign { User u; }\n",
		"cs/User.cs":            "namespace Shop.Model;\npublic class User {}\n",
		"cs/Inner.cs":           "namespace Shop.Model.Inner { class A { User u; } }\n",
		"cs/Using.cs":           "using Shop.Model;\nclass B { User u; }\n",
		"cs/Far.cs":             "namespace Far { class C { User u; } }\n",
		"c/include/list.h":      "int list_len(void);\nint unused(void);\n",
		"c/main.cpp":            "#include <list.h>\nint main() { return list_len(); }\n",
		"c/geo.hpp":             "namespace geo { int area(); }\n",
		"c/draw.cpp":            "#include \"geo.hpp\"\nint a = geo::area();\n",
		"c/x/util.h":            "",
		"c/y/util.h":            "",
		"c/doubt.c":             "#include \"util.h\"\n",
		"rb/lib/shop/basket.rb": "module Shop\n  class Basket; end\nend\n",
		"rb/lib/shop.rb":        "require_relative 'shop/basket'\nmodule Shop; end\n",
		"rb/app.rb":             "Shop::Basket.new\n",
		"sol/Token.sol":         "contract Token {}\n",
		"sol/Sale.sol":          "import {Token} from \"./Token.sol\";\n",
	})
	if _, err := code.Refresh(t.Context(), repo.Project, code.Options{}); err != nil {
		t.Fatal(err)
	}
	index, err := code.Open(t.Context(), repo.Project)
	if err != nil {
		t.Fatal(err)
	}
	defer index.Close()
	graph := New(index)
	for file, want := range map[string]string{
		"go/cart/cart.go":       "go/cart/cart_test.go:2[New] go/cart/total.go:2[Cart limit] go/main.go:4[New]",
		"go/cart/total.go":      "go/main.go:4[Cart.TotalPrice]",
		"src/app/user.py":       "src/app/api/rest.py:1[load] src/app/views.py:2[User] tests/test_user.py:1[User]",
		"src/app/json.py":       "",
		"web/src/user.ts":       "web/c.js:1[find] web/src/a.tsx:1[User] web/src/b/index.ts:1[find]",
		"web/src/b/index.ts":    "web/c.js:2[]",
		"ui/src/index.ts":       "web/src/a.tsx:2[Button]",
		"rs/src/util.rs":        "rs/src/lib.rs:2[trim] rs/src/net/mod.rs:1[Span trim] rs/tests/all.rs:1[trim]",
		"j/a/User.java":         "j/a/Same.java:2[User] j/b/All.java:2[User] j/b/One.java:2[User]",
		"cs/User.cs":            "cs/Inner.cs:1[User] cs/Using.cs:1[User]",
		"c/include/list.h":      "c/main.cpp:1[list_len]",
		"c/x/util.h":            "",
		"rb/lib/shop/basket.rb": "rb/app.rb:1[Basket] rb/lib/shop.rb:1[]",
		"c/geo.hpp":             "c/draw.cpp:1[area]",
		"sol/Token.sol":         "sol/Sale.sol:1[]",
		"none.go":               "",
	} {
		var got []string
		for _, d := range graph.Dependents(file) {
			got = append(got, fmt.Sprintf("%s:%d%v", d.Path, d.Line, d.Names))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s:\n got %s\nwant %s", file, strings.Join(got, " "), want)
		}
	}
}

func TestTheInnermostFolderWinsOverTheRoot(t *testing.T) {
	for _, dirs := range [][]string{{"a", "."}, {".", "a"}} {
		for file, want := range map[string]string{"a/x.go": "a", "b/x.go": "."} {
			if got, found := nearest(dirs, file); got != want || !found {
				t.Errorf("%s among %q: got %q", file, dirs, got)
			}
		}
	}
}
