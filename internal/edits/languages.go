package edits

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/source"
)

// language is what inference knows of a family of languages. Its lists are words with single spaces between.
type language struct {
	name string
	// endings has one entry for each group of files that one habit is taken to span.
	endings []string
	tests   string // globs, beyond testFolders
	// objects, functions and methods belong to the language or its usual libraries, even where no import says so.
	objects, functions, methods string
	settings                    string // read without a call
	// keywords has the pairs in which the second can always stand for the first. let>const is none.
	keywords string
	// broad modules serve too many ends to be forbidden because one use of them was replaced.
	broad string
	// basics are modules whose calls come and go in any refactoring.
	basics string
	debug  string
}

const (
	testFolders = "**/{test,tests,__tests__,spec,e2e}/**"
	junit       = "assertEquals assertNotEquals assertTrue assertFalse assertNull assertNotNull assertSame assertNotSame assertArrayEquals"
	unittest    = "assertEquals assertEqual assertNotEqual assertTrue assertFalse assertIsNone assertIsNotNone assertIn assertNotIn assertIs assertRaises"
)

var languages = []language{
	{
		name: "javascript", endings: []string{"ts tsx mts cts", "js jsx mjs cjs", "vue", "svelte"}, tests: "*.{test,spec}.*",
		objects:   "console JSON Math Object Array Date Promise Buffer window document localStorage sessionStorage process jest assert fs axios moment _ $",
		functions: "fetch alert confirm eval setTimeout setInterval parseInt parseFloat isNaN Date Error Buffer XMLHttpRequest moment axios $",
		methods:   "substr hasOwnProperty toBeCalled toBeCalledWith toBeCalledTimes",
		settings:  "process.env", keywords: "var>const var>let ==>=== !=>!== any>unknown",
		broad: "fs path os util crypto http https url stream events process child_process react react-dom vue svelte next @angular/core",
		debug: "console.log console.debug console.dir debugger",
	},
	{
		name: "python", endings: []string{"py"}, tests: "{test_*,*_test,conftest}.py",
		objects:   "os sys json time datetime random pickle subprocess logging requests yaml",
		functions: "print pprint eval exec open input exit Exception", methods: unittest + " has_key iteritems",
		settings: "os.environ",
		broad: "os sys re io json time datetime math random typing collections itertools functools pathlib subprocess logging abc " +
			"asyncio threading shutil string enum dataclasses contextlib copy hashlib tempfile unittest __future__ django numpy",
		basics: "re math itertools functools", debug: "print pprint breakpoint",
	},
	{
		name: "go", endings: []string{"go"}, tests: "*_test.go",
		objects: "fmt log errors ioutil time os rand http reflect sort context", functions: "panic println print", debug: "fmt.Println println",
		basics: "strings bytes slices maps cmp strconv unicode unicode/utf8 math bufio path path/filepath",
	},
	{
		name: "jvm", endings: []string{"java", "kt kts", "scala", "groovy"}, tests: "*{Test,Tests,Spec,IT}.*",
		objects: "System Thread Math Arrays Collections Collectors", functions: "println print Date SimpleDateFormat RuntimeException StringBuffer",
		methods: junit, debug: "System.out.println println",
	},
	{
		name: "rust", endings: []string{"rs"}, objects: "std", functions: "println! eprintln! print! dbg! panic! todo!", methods: "unwrap",
		broad: "std core alloc", debug: "println! dbg!",
	},
	{
		name: "ruby", endings: []string{"rb"}, tests: "*_{spec,test}.rb",
		objects: "Time Date DateTime JSON YAML Net", functions: "puts print pp eval system", methods: "update_attributes", debug: "puts pp binding.pry",
	},
	{
		name: "php", endings: []string{"php"}, tests: "*Test.php", functions: "var_dump print_r error_log die eval mysql_query rand date dd",
		methods: junit, keywords: "==>=== !=>!==", debug: "var_dump print_r dd",
	},
	{
		name: "csharp", endings: []string{"cs"}, tests: "*{Test,Tests}.cs", objects: "Console Debug Thread Assert JsonConvert",
		settings: "DateTime.Now", broad: "System Microsoft", debug: "Console.WriteLine",
	},
	{
		name: "c", endings: []string{"c h", "cc cpp cxx hh hpp"}, tests: "*_test.*", objects: "std",
		functions: "printf puts sprintf strcpy strcat gets malloc atoi rand", keywords: "NULL>nullptr", debug: "printf",
	},
	{name: "swift", endings: []string{"swift"}, tests: "*Tests.swift", functions: "print NSLog fatalError", broad: "Foundation UIKit SwiftUI", debug: "print"},
	{name: "dart", endings: []string{"dart"}, tests: "*_test.dart", functions: "print", broad: "dart:core dart:io dart:async package:flutter", debug: "print"},
}

// languageOf returns a file's language and its group of endings, or nil.
func languageOf(name string) (*language, string) {
	ending := strings.TrimPrefix(path.Ext(name), ".")
	for i, l := range languages {
		if group := slices.IndexFunc(l.endings, func(group string) bool { return source.Listed(group, ending) }); group >= 0 {
			return &languages[i], l.endings[group]
		}
	}
	return nil, ""
}

// library returns the part of a module's name that is installed as one.
func (l *language) library(module string) string {
	separator := "/"
	switch l.name {
	case "go", "jvm", "php", "c":
		return module
	case "python", "csharp":
		separator = "."
	case "rust":
		separator = "::"
	}
	parts := strings.Split(strings.TrimPrefix(module, "node:"), separator)
	if strings.HasPrefix(module, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

func (l *language) isBroad(library string) bool {
	first, _, _ := strings.Cut(library, "/")
	switch l.name {
	case "go":
		return !strings.Contains(first, ".") && library != "io/ioutil"
	case "jvm": // a class is narrow enough, but not a whole package or a collection
		return strings.HasSuffix(library, ".") || strings.HasPrefix(library, "java.") &&
			!source.Listed("java.util.Date java.util.Calendar java.text.SimpleDateFormat java.util.logging.Logger", library)
	}
	return l.name == "c" || source.Listed(l.broad, library)
}
