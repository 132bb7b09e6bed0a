package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) { tftest.Main(m) }

type files = map[string]string

// write makes the files in a new folder. A semicolon stands for a line's end, and "-> TARGET" for a symbolic link.
func write(t testing.TB, contents files) string {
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

func readModule(t *testing.T, product config.Product, contents files) *config.Module {
	t.Helper()
	module, err := new(config.Loader).Module(write(t, contents), product)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// readTree takes the root's Dir as a path among the files.
func readTree(t *testing.T, root config.Root, contents files) (tree *config.Tree, top string) {
	t.Helper()
	top = write(t, contents)
	root.Dir = filepath.Join(top, root.Dir)
	tree, err := new(config.Loader).Tree(root)
	if err != nil {
		t.Fatal(err)
	}
	return tree, top
}

// show writes a value as JSON without quotes, with ? for what is unknown.
func show(value cty.Value) string {
	value, _ = cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if !part.IsKnown() {
			return cty.StringVal("?"), nil
		}
		return part, nil
	})
	encoded, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	return strings.ReplaceAll(string(encoded), `"`, "")
}

// relative drops a folder from the paths in a text.
func relative(text, dir string) string {
	return strings.ReplaceAll(filepath.ToSlash(text), filepath.ToSlash(dir)+"/", "")
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s\n got %v\nwant %v", what, got, want)
	}
}
