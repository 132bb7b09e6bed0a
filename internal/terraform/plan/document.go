package plan

// document is what we use of https://developer.hashicorp.com/terraform/internals/json-format.
type document struct {
	sections
	formatVersion    string
	terraformVersion string
	complete         *bool
	variables        map[string]variableJSON
	planned          plannedJSON
	changes          []*resourceJSON
	drift            []*resourceJSON
	prior            priorJSON
	outputs          map[string]changeJSON
	checks           []checkJSON
	invocations      []invocationJSON
}

type variableJSON struct {
	Value raw `json:"value"`
}

type plannedJSON struct {
	Root plannedModuleJSON `json:"root_module"`
}

type plannedModuleJSON struct {
	Resources []struct {
		Mode string `json:"mode"`
		// These are not used, but the library reads a whole value faster than it skips one.
		Values    raw `json:"values"`
		Sensitive raw `json:"sensitive_values"`
	} `json:"resources"`
	Children []plannedModuleJSON `json:"child_modules"`
}

type resourceJSON struct {
	Address         string     `json:"address"`
	PreviousAddress string     `json:"previous_address"`
	Module          string     `json:"module_address"`
	Mode            string     `json:"mode"`
	Type            string     `json:"type"`
	Name            string     `json:"name"`
	Provider        string     `json:"provider_name"`
	Deposed         string     `json:"deposed"`
	Reason          string     `json:"action_reason"`
	Change          changeJSON `json:"change"`
}

type changeJSON struct {
	Actions         []string `json:"actions"`
	Before          raw      `json:"before"`
	After           raw      `json:"after"`
	AfterUnknown    raw      `json:"after_unknown"`
	BeforeSensitive raw      `json:"before_sensitive"`
	AfterSensitive  raw      `json:"after_sensitive"`
	Importing       raw      `json:"importing"`
}

type invocationJSON struct {
	Address   string `json:"address"`
	Type      string `json:"type"`
	Name      string `json:"name"`
	Provider  string `json:"provider_name"`
	Values    raw    `json:"config_values"`
	Sensitive raw    `json:"config_sensitive"`
	Unknown   raw    `json:"config_unknown"`
	Trigger   struct {
		Resource string `json:"triggering_resource_address"`
	} `json:"lifecycle_action_trigger"`
}

type priorJSON struct {
	Values struct {
		Outputs map[string]stateOutputJSON `json:"outputs"`
		Root    stateModuleJSON            `json:"root_module"`
	} `json:"values"`
}

type stateOutputJSON struct {
	Value     raw  `json:"value"`
	Sensitive bool `json:"sensitive"`
}

type stateModuleJSON struct {
	Address   string            `json:"address"`
	Resources []*stateJSON      `json:"resources"`
	Children  []stateModuleJSON `json:"child_modules"`
}

type stateJSON struct {
	Address   string `json:"address"`
	Mode      string `json:"mode"`
	Type      string `json:"type"`
	Name      string `json:"name"`
	Index     raw    `json:"index"`
	Provider  string `json:"provider_name"`
	Deposed   string `json:"deposed_key"`
	DependsOn raw    `json:"depends_on"`
	Values    raw    `json:"values"`
	Sensitive raw    `json:"sensitive_values"`
}

type checkJSON struct {
	Address struct {
		Kind    string `json:"kind"`
		Display string `json:"to_display"`
	} `json:"address"`
	Status    string      `json:"status"`
	Instances []checkJSON `json:"instances"`
	Problems  []struct {
		Message string `json:"message"`
	} `json:"problems"`
}

func (s sections) decode() (*document, error) {
	doc := &document{
		sections: s,
		planned:  decodedAs[plannedJSON](s["planned_values"]),
		changes:  decodedAs[[]*resourceJSON](s["resource_changes"]),
		prior:    decodedAs[priorJSON](s["prior_state"]),
	}
	for _, small := range []struct {
		name   string
		target any
	}{
		{"format_version", &doc.formatVersion},
		{"terraform_version", &doc.terraformVersion},
		{"errored", new(bool)},
		{"complete", &doc.complete},
		{"variables", &doc.variables},
		{"resource_drift", &doc.drift},
		{"output_changes", &doc.outputs},
		{"checks", &doc.checks},
		{"action_invocations", &doc.invocations},
	} {
		if !s[small.name].decode(small.target) {
			return nil, errDamaged(small.name)
		}
	}
	return doc, nil
}
