package gate

import (
	"fmt"
	"os"
	"strings"
)

// A plan does not always show that max_severity let a failure through: it holds no ephemeral resource and
// no function call. So a block says so in its warning, and the function that, which cannot warn, in a file.

// loweredNote starts a line that has no indent. A check's output cannot imitate it, because a detail indents all
// output.
const loweredNote = "\n\nThis error is lowered to a warning, because "

// MarkLowered ends the detail of a lowered error with a note that gives the cause.
func MarkLowered(detail, cause string) string {
	return detail + loweredNote + cause + "."
}

// IsLowered reports whether a warning with this detail is a gate's error that max_severity lowered.
func IsLowered(detail string) bool {
	return strings.Contains(detail, loweredNote)
}

// LoweredCallVariable names the environment variable with the absolute path of a file that does not exist yet.
// The provider creates the file if [MaxSeverityVariable] keeps a call of the function that from failing.
const LoweredCallVariable = "TF_ASSERT_LOWERED_CALL_FILE"

// RecordLoweredCall creates the file that [LoweredCallVariable] names, if it names one.
// After an error the call must fail, since no one would learn that it was lowered.
func RecordLoweredCall() error {
	path := os.Getenv(LoweredCallVariable)
	if path == "" {
		return nil
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return fmt.Errorf(
			"the failure cannot be lowered, because the file in %s cannot be written: %w", LoweredCallVariable, err,
		)
	}
	return nil
}
