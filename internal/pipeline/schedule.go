package pipeline

// schedule calls work for each job, for at most limit at once, and never before it has returned
// for the jobs that come first.
func schedule(jobs []*job, limit int, work func(*job)) {
	var ready []*job
	awaited := map[*job]int{}
	for _, j := range jobs {
		if awaited[j] = len(j.after); len(j.after) == 0 {
			ready = append(ready, j)
		}
	}
	finished := make(chan *job)
	for running := 0; running > 0 || len(ready) > 0; running-- {
		for ; running < limit && len(ready) > 0; running++ {
			j := ready[0]
			ready = ready[1:]
			go func() {
				work(j)
				finished <- j
			}()
		}
		for _, j := range (<-finished).dependents {
			if awaited[j]--; awaited[j] == 0 {
				ready = append(ready, j)
			}
		}
	}
}
