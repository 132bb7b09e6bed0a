//go:build unix

package private

import (
	"io/fs"
	"os"
	"syscall"
)

// IsOurs reports whether a file belongs to the user that we run as.
func IsOurs(info fs.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
