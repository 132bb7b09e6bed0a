// Package limit refuses input that is too large, too deep or too much work. Each limit is declared beside the code that
// it protects, is set well above real use, and is listed in the rule language's reference.
package limit

// Limit is the most that something may be.
type Limit struct {
	Max int
	// Text states the limit to a user, in a whole sentence that quotes no input.
	Text string
}

// Check returns an [*Error] if amount is past the limit.
func (l Limit) Check(amount int) error {
	if amount > l.Max {
		return &Error{l}
	}
	return nil
}

// Budget returns a running total against the limit.
func (l Limit) Budget() Budget {
	return Budget{limit: l}
}

// Error says which limit was passed.
type Error struct {
	Limit Limit
}

func (e *Error) Error() string {
	return e.Limit.Text
}

// Budget counts work, or the parts of a value. It is not safe for concurrent use.
type Budget struct {
	limit Limit
	spent int
}

// Spend adds to the total, and returns an [*Error] from the call that passes the limit on.
func (b *Budget) Spend(amount int) error {
	b.spent += amount
	return b.limit.Check(b.spent)
}
