// Package configtest writes small configurations for tests, and reads them.
package configtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

// Files holds the content of each file by its path.
type Files = map[string]string

// Write makes the files in a new folder. A semicolon stands for a line's end, and "-> TARGET" for a symlink.
func Write(t testing.TB, contents Files) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range contents {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			err = os.Symlink(target, path)
		} else {
			err = os.WriteFile(path, []byte(strings.ReplaceAll(content, ";", "\n")), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// ReadModule writes the files, and reads their folder.
func ReadModule(t *testing.T, product config.Product, contents Files) *config.Module {
	t.Helper()
	module, err := new(config.Loader).Module(Write(t, contents), product)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// ReadTree takes the root's Dir as a path among the files.
func ReadTree(t *testing.T, root config.Root, contents Files) (tree *config.Tree, top string) {
	t.Helper()
	top = Write(t, contents)
	root.Dir = filepath.Join(top, root.Dir)
	tree, err := eval.Load(new(config.Loader), root)
	if err != nil {
		t.Fatal(err)
	}
	return tree, top
}

// Show writes a value as JSON without quotes, with ? for what is unknown.
func Show(value cty.Value) string {
	value, _ = cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if !part.IsKnown() {
			return cty.StringVal("?"), nil
		}
		return part, nil
	})
	encoded, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	return strings.ReplaceAll(string(encoded), `"`, "")
}

// Relative drops a folder from the paths in a text.
func Relative(text, dir string) string {
	return strings.ReplaceAll(filepath.ToSlash(text), filepath.ToSlash(dir)+"/", "")
}

// Expect fails the test unless the two are equal.
func Expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s\n got %v\nwant %v", what, got, want)
	}
}
