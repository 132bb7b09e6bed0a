// Package release holds only tests: of the GitHub workflows and, behind the build tag release
// because they are slow, of the release files and of make install.
package release
