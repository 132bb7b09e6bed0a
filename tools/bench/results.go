//go:build unix

package main

import (
	"encoding/json"
	"log"
	"net/url"
	"os"
	"path/filepath"
)

// Results are kept, so that groups can run at separate times and still make one table.

func resultFile(w workload) string {
	return filepath.Join(benchDir, "results", url.QueryEscape(w.name)+".json")
}

func saveResults(w workload, measured []measurement) {
	write(resultFile(w), string(must(json.Marshal(measured))))
}

func loadResults(chosen []group) (all []measurement) {
	for _, g := range chosen {
		for _, w := range g.workloads {
			content, err := os.ReadFile(resultFile(w))
			if err != nil {
				log.Printf("not measured: %s", w.name)
				continue
			}
			var measured []measurement
			must(0, json.Unmarshal(content, &measured))
			all = append(all, measured...)
		}
	}
	return all
}
