// Package digest identifies values by a hash. Manifests and the names of folders hold its results, so they must not
// change.
package digest

import (
	"crypto/sha256"
	"fmt"
)

// Of takes strings, and slices and maps of them.
func Of(values ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", values)))
}
