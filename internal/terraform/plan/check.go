package plan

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
