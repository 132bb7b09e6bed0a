// Package config loads the .tf files of Terraform and OpenTofu, and follows the references between their blocks.
// Package eval evaluates what it loads.
//
// A [Loader] reads a folder into a [Module], and a root with the modules that it calls into a [Tree]. [ReadSaved] gives
// the same from a saved plan. JSON files are turned into the native syntax, and override files are merged in, so
// nothing else needs to know of either.
//
// Mistakes in the files are for Terraform to report. They are kept as problems, beside whatever could still be read.
// Nothing that a Loader hands out may be changed, since roots share it.
package config

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
)

// Product is the program that reads the files.
type Product int

// The products. They differ in whether they read .tofu files.
const (
	Terraform Product = iota
	OpenTofu
)

func (p Product) String() string {
	if p == OpenTofu {
		return "OpenTofu"
	}
	return "Terraform"
}

// splitName returns the parts of a configuration file's name: "main", ".tf" and ".json" for main.tf.json.
// The language is empty for any other file.
func splitName(name string) (stem, language, syntax string) {
	stem, isJSON := strings.CutSuffix(name, ".json")
	language = filepath.Ext(stem)
	if strings.HasPrefix(name, ".") || language != ".tf" && language != ".tofu" {
		return name, "", ""
	}
	if isJSON {
		syntax = ".json"
	}
	return strings.TrimSuffix(stem, language), language, syntax
}

// IsConfigFile reports whether either product reads a file of that name, which has no folder.
func IsConfigFile(name string) bool {
	_, language, _ := splitName(name)
	return language != ""
}

func isTofuFile(name string) bool {
	_, language, _ := splitName(name)
	return language == ".tofu"
}

func isOverrideFile(name string) bool {
	stem, _, _ := splitName(name)
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// FileNames returns the names of the files in dir that either product reads, with override files last.
func FileNames(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return inReadingOrder(names), err
}

// inReadingOrder keeps the configuration files among sorted names.
func inReadingOrder(names []string) []string {
	var primary, overrides []string
	for _, name := range names {
		switch {
		case !IsConfigFile(name):
		case isOverrideFile(name):
			overrides = append(overrides, name)
		default:
			primary = append(primary, name)
		}
	}
	return append(primary, overrides...)
}

// reads reports whether the product reads the named file, of a folder that holds all the names.
func (p Product) reads(name string, names []string) bool {
	stem, language, syntax := splitName(name)
	if p == Terraform {
		return language == ".tf"
	}
	return language == ".tofu" || !slices.Contains(names, stem+".tofu"+syntax)
}

// file is one configuration file of a folder.
type file struct {
	name    string
	content []byte
	err     error
}

func readFolder(dir string) ([]file, error) {
	names, err := FileNames(dir)
	files := make([]file, len(names))
	for i, name := range names {
		files[i].name = name
		files[i].content, files[i].err = ReadFile(filepath.Join(dir, name))
	}
	return files, err
}

// ReadFile follows symlinks, but opens no pipe or device, whose reading might never end.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	if err := fileLimit.Check(int(info.Size())); err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return os.ReadFile(path)
}

// Digest identifies the configuration files that dir holds now, of both products, whatever their line endings.
// Manifests store it.
func Digest(dir string) (string, error) {
	files, err := readFolder(dir)
	if err == nil {
		err = checkFolder(dir, files)
	}
	if err != nil {
		return "", err
	}
	digest := sha256.New()
	for _, file := range files {
		if file.err != nil {
			fmt.Fprintf(digest, "%q unreadable\n", file.name)
		} else {
			fmt.Fprintf(digest, "%q %x\n", file.name, sha256.Sum256(bytes.ReplaceAll(file.content, []byte("\r\n"), []byte("\n"))))
		}
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}

// checkFolder refuses a folder without files, and a file past the limit, which Terraform would read.
func checkFolder(dir string, files []file) error {
	if len(files) == 0 {
		return &EmptyFolderError{Dir: dir}
	}
	for _, file := range files {
		if _, isTooLarge := errors.AsType[*limit.Error](file.err); isTooLarge {
			return file.err
		}
	}
	return nil
}

// EmptyFolderError says that a folder holds no configuration file of either product.
type EmptyFolderError struct{ Dir string }

func (e *EmptyFolderError) Error() string {
	return e.Dir + " holds no .tf files"
}
