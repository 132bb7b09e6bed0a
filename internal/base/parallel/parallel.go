// Package parallel runs calls side by side, and hands their panics to the caller. A panic that no one recovers
// prints its value, which may hold a secret, and on Windows always ends the program with exit code 2.
package parallel

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Panic describes a panic without its value.
type Panic struct{ Type, Stack string }

func (p *Panic) Error() string {
	return fmt.Sprintf("a panic of type %s\n\n%s", p.Type, p.Stack)
}

// Describe takes what recover returned, and must be called before the deferred function returns.
func Describe(cause any) *Panic {
	if described, ok := cause.(*Panic); ok {
		return described
	}
	return &Panic{Type: fmt.Sprintf("%T", cause), Stack: string(debug.Stack())}
}

// Each calls work for each index below count, at most limit at once, and waits for all.
// If one panics, so does Each, with a [*Panic].
func Each(count, limit int, work func(index int)) {
	var next atomic.Int64
	var group errgroup.Group
	// A goroutine for each call would grow its stack anew, which costs a tenth of the time that parsing takes.
	for range min(count, max(limit, 1)) {
		group.Go(func() (err error) {
			for index := int(next.Add(1)) - 1; index < count; index = int(next.Add(1)) - 1 {
				err = cmp.Or(err, panicOf(work, index))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		panic(err)
	}
}

func panicOf(work func(index int), index int) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Describe(cause)
		}
	}()
	work(index)
	return nil
}
