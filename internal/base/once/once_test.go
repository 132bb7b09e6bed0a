package once_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
)

func TestEachKeyIsComputedOnce(t *testing.T) {
	t.Parallel()
	var results once.Map[int, int]
	var calls atomic.Int32
	var callers sync.WaitGroup
	failure := errors.New("failed")
	for i := range 100 {
		callers.Go(func() {
			got, err := results.Try(i%5, func() (int, error) { calls.Add(1); return i % 5, failure })
			if got != i%5 || !errors.Is(err, failure) {
				t.Errorf("key %d gives %d and %v", i%5, got, err)
			}
		})
	}
	if callers.Wait(); calls.Load() != 5 {
		t.Errorf("%d calls for 5 keys", calls.Load())
	}
}
