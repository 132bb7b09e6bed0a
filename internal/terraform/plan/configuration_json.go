package plan

import (
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

type configurationJSON struct {
	Providers map[string]providerJSON `json:"provider_config"`
	Root      *moduleJSON             `json:"root_module"`
}

type providerJSON struct {
	Name              string        `json:"name"`
	FullName          string        `json:"full_name"`
	Alias             string        `json:"alias"`
	VersionConstraint string        `json:"version_constraint"`
	Version           string        `json:"sketched_version"`
	Module            string        `json:"module_address"`
	Expressions       rawjson.Value `json:"expressions"`
}

type moduleJSON struct {
	Resources []blockJSON                `json:"resources"`
	Actions   []blockJSON                `json:"actions"`
	Calls     map[string]callJSON        `json:"module_calls"`
	Variables map[string]declarationJSON `json:"variables"`
	Outputs   map[string]declarationJSON `json:"outputs"`
}

type bodyJSON struct {
	Expressions rawjson.Value `json:"expressions"`
	Count       rawjson.Value `json:"count_expression"`
	ForEach     rawjson.Value `json:"for_each_expression"`
	DependsOn   []string      `json:"depends_on"`
}

func (b *bodyJSON) body() Body {
	return Body{
		Arguments: readArguments(b.Expressions),
		Count:     readExpression(b.Count),
		ForEach:   readExpression(b.ForEach),
		DependsOn: b.DependsOn,
	}
}

type blockJSON struct {
	bodyJSON
	Address      string `json:"address"`
	Mode         string `json:"mode"`
	Type         string `json:"type"`
	Name         string `json:"name"`
	ProviderKey  string `json:"provider_config_key"`
	Provisioners []struct {
		Type        string        `json:"type"`
		When        string        `json:"sketched_when"`
		Expressions rawjson.Value `json:"expressions"`
	} `json:"provisioners"`
}

type callJSON struct {
	bodyJSON
	Source  rawjson.Value `json:"source"`
	Version rawjson.Value `json:"version_constraint"`
	Module  moduleJSON    `json:"module"`
}

type declarationJSON struct {
	Description string        `json:"description"`
	Sensitive   bool          `json:"sensitive"`
	Default     rawjson.Value `json:"default"`
	Expression  rawjson.Value `json:"expression"`
}
