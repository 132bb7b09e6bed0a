package plan

// CheckBlock is the Kind of a check block. Other kinds hold the conditions of a resource, an output or a variable.
const CheckBlock = "check"

// Check is the outcome of a check block, or of all the conditions of one object.
type Check struct {
	Kind    string
	Address string
	// Failed is set if a condition is false or could not be evaluated.
	Failed bool
	// Problems holds the error messages. Terraform leaves out those with sensitive values.
	Problems []string
}

// flattenChecks returns a Check for each instance, and for each object whose instances the plan does not list.
func flattenChecks(objects []checkJSON) []Check {
	var checks []Check
	for _, object := range objects {
		instances := object.Instances
		if len(instances) == 0 {
			instances = []checkJSON{object}
		}
		for _, instance := range instances {
			check := Check{
				Kind:    object.Address.Kind,
				Address: instance.Address.Display,
				Failed:  instance.Status == "fail" || instance.Status == "error",
			}
			for _, problem := range instance.Problems {
				check.Problems = append(check.Problems, problem.Message)
			}
			checks = append(checks, check)
		}
	}
	return checks
}
