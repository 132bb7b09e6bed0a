package private

import "io/fs"

// IsOurs is for a file in the temporary folder, of which each user of Windows has their own.
func IsOurs(fs.FileInfo) bool {
	return true
}
