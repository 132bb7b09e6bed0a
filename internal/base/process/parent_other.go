//go:build unix && !linux

package process

import "syscall"

// tieToParent does nothing, because macOS has no signal for a parent's death.
func tieToParent(*syscall.SysProcAttr) {}
