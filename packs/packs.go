// Package packs holds the packs of rules that are built into tfassert, each in a folder with its tests.
package packs

import "embed"

// Files has a folder for each pack.
//
//go:embed */*.hcl
var Files embed.FS
