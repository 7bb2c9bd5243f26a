// Package layers tests the rules in .golangci.yml by which imports run one way.
package layers

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"worldmodel/internal/rules"
)

// A package that is missing from its layer's files fails the linter. One that is missing from its imports would not,
// and any layer could import it.
func TestEachPackageIsInOneLayerAsFilesAndAsAnImport(t *testing.T) {
	root := os.DirFS("../..")
	config, err := fs.ReadFile(root, ".golangci.yml")
	if err != nil {
		t.Fatal(err)
	}
	unwrapped := regexp.MustCompile(`\\\r?\n *`).ReplaceAllString(string(config), "")
	layers := map[string]int{}
	for _, rule := range regexp.MustCompile(`&(\S+) "!\*\*/(.*)/\*\.go"\]\s*deny: \[([^]]*)\]`).FindAllStringSubmatch(unwrapped, -1) {
		files := rules.Alternatives(rule[2])
		imports := strings.Fields(strings.NewReplacer("pkg: worldmodel/", "", "$,", "", "$", "").Replace(rule[3]))
		slices.Sort(files)
		if slices.Sort(imports); !slices.Equal(files, imports) {
			t.Errorf("the layer %s has the files of\n%s\nbut the imports\n%s", rule[1], files, imports)
		}
		for _, name := range files {
			layers[name]++
		}
	}
	packages := packagesIn(t, root)
	if !slices.Contains(packages, "internal/layers") {
		t.Fatalf("these are not the project's packages: %s", packages)
	}
	for _, name := range packages {
		if layers[name] != 1 {
			t.Errorf("%s is in %d layers of .golangci.yml, and must be in one", name, layers[name])
		}
	}
}

func packagesIn(t *testing.T, root fs.FS) (folders []string) {
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (base[0] == '.' || base == "testdata" || base == "node_modules"):
			return fs.SkipDir
		case path.Ext(name) == ".go" && !slices.Contains(folders, path.Dir(name)):
			folders = append(folders, path.Dir(name))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return folders
}
