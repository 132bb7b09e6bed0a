package workdir

import (
	"fmt"
	"os"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
)

// Verify returns [Outdated] unless the file is the plan that was reviewed.
func Verify(file store.PlanFile, reviewed store.PlanRecord) error {
	sum, err := file.Checksum()
	switch {
	case os.IsNotExist(err):
		return outdated("The saved plan is missing.")
	case err != nil:
		return fmt.Errorf("the saved plan cannot be read: %w", err)
	case sum != reviewed.Checksum:
		return outdated("The saved plan is not the file that was reviewed.")
	}
	return nil
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
