//go:build unix && !linux

package process

import "syscall"

// tieToParent does nothing, because macOS has no signal for a parent's death. A [watcher] stands in.
func tieToParent(*syscall.SysProcAttr) {}
