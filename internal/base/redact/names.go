package redact

import (
	"regexp"
	"strings"
)

var (
	credentialName = regexp.MustCompile(`secret|token|passw(or)?d|passphrase|credential|authorization|cookie|webhook` +
		`|connection_?string|(^|_)(auth|pass|pat|jwt|sas)$|[a-z]_pwd$` +
		`|(api|access|account|app|auth|client|encryption|functions|licen[sc]e|master|private|signing|subscription)_?key`)
	// aboutCredential matches the name of a setting that only says where a credential is, or how it is used.
	aboutCredential = regexp.MustCompile(`_(arn|dir|endpoint|expiration|file|helper|name|path|provider|region|store` +
		`|ttl|type|uri|user|username|version)$|(token|credentials?)(_[a-z]+)?_url$|key_id$`)
)

// IsCredential reports whether the name of an environment variable or a header says that its value is a secret.
// A value of a few characters is taken for a switch or a placeholder: to mask it would garble other text.
func IsCredential(name, value string) bool {
	const shortest = 6
	name = strings.ReplaceAll(strings.ToLower(name), "-", "_")
	return len(strings.TrimSpace(value)) >= shortest &&
		credentialName.MatchString(name) && !aboutCredential.MatchString(name)
}
