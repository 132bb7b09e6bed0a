package predicate

import "fmt"

// ArgumentError is the only kind of error that a predicate returns. It never quotes a value, which may be a secret.
type ArgumentError struct {
	// Index counts the arguments from zero.
	Index int
	// Reason is a clause about the argument, such as "must not be null".
	Reason string
}

func (e *ArgumentError) Error() string { return e.Reason }

func argumentError(index int, format string, args ...any) error {
	return &ArgumentError{Index: index, Reason: fmt.Sprintf(format, args...)}
}
