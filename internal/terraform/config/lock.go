package config

const lockFile = ".terraform.lock.hcl"

// LockedVersions returns the version of each provider in the root's lock file, by its full source address.
// A tree from a saved plan has the lock file that the plan holds.
func (t *Tree) LockedVersions() map[string]string {
	content := t.savedLock
	if content == nil {
		// A root that needs no provider has no such file.
		content, _ = readRegularFile(t.root.path(lockFile))
	}
	body, _ := parseNative(lockFile, content)
	versions := map[string]string{}
	for _, block := range body.Blocks {
		if block.Type == "provider" && len(block.Labels) == 1 {
			versions[block.Labels[0]] = constantString(expressionOf(block.Body, "version"))
		}
	}
	return versions
}
