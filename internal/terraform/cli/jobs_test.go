package cli

import "testing"

func TestJobsHeedMemory(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ cores, megabytes, want int }{{2, 7000, 4}, {64, 256_000, 64}, {64, 8192, 8}, {64, 512, 1}, {8, 0, 8}} {
		if got := jobsFor(c.cores, uint64(c.megabytes)<<20); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
