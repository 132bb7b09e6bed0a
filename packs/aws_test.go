package packs_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) { tftest.Main(m) }

func awsRules(t *testing.T) map[string]*policy.Rule {
	t.Helper()
	pack, err := policy.OpenPack("builtin:aws", ".", nil)
	if err != nil {
		t.Fatal(err)
	}
	rules, diags, err := pack.Decode(policy.Inputs{}, map[string]*hcl.File{})
	if err != nil || diags.HasErrors() {
		t.Fatal(err, diags)
	}
	byName := map[string]*policy.Rule{}
	for _, rule := range rules {
		byName[rule.Name] = rule
	}
	return byName
}

func TestEachRuleIsOnThePageAndFailsInWords(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/reference/aws-pack.md")
	if err != nil {
		t.Fatal(err)
	}
	for name, rule := range awsRules(t) {
		if !strings.Contains(string(page), "`"+name+"`") || rule.Description == "" || rule.URL == "" {
			t.Errorf("%s is not on the page, or lacks a description or a url", name)
		}
		// A rule without an expression says by itself what the plan does.
		if rule.Message == nil && len(rule.Conditions()) > 0 {
			t.Errorf("%s has no error_message", name)
		}
	}
}

// readers gives the rules that judge each argument. Any type that has the argument is in one of them, or in leftOut.
var readers = map[string]string{
	"acl":                   "public_bucket_acl public_inline_acl public_object_acl",
	"assume_role_policy":    "public_trust_policy",
	"authorization_type":    "public_lambda_url",
	"block_device_mappings": "template_disks_encrypted",
	"ebs_block_device":      "instance_disks_encrypted",
	"enable_key_rotation":   "key_rotation",
	"encrypted":             "volume_encrypted warehouse_encrypted",
	"ingress":               "open_inline_ingress",
	"inline_policy":         "wildcard_inline_policy wildcard_sso_policy",
	"managed_policy_arn":    "administrator_sso",
	"managed_policy_arns":   "administrator_role",
	"metadata_options":      "instance_metadata_tokens",
	"policy":                "wildcard_policy public_policy",
	"policy_arn":            "administrator_access",
	"policy_arns":           "administrator_exclusive",
	"publicly_accessible":   "public_database",
	"resource_policy":       "public_table_policy",
	"root_block_device":     "instance_disks_encrypted",
	"storage_encrypted":     "database_encrypted",
	"tag":                   "autoscaling_group_tags",
}

// leftOut lists types by the reason why no rule judges them.
var leftOut = map[string]string{
	"it holds no data, and its member clusters are judged": "aws_docdb_global_cluster aws_neptune_global_cluster aws_rds_global_cluster",
	"it is an image or a snapshot":                         `aws_ami aws_ami_copy aws_ami_from_instance aws_ebs_snapshot_copy aws_ebs_snapshot_import`,
	"the network limits who * is": `aws_api_gateway_domain_name aws_api_gateway_rest_api aws_api_gateway_rest_api_policy
		aws_efs_file_system_policy aws_s3files_file_system_policy aws_vpc_endpoint aws_vpc_endpoint_policy aws_vpclattice_auth_policy`,
	"it is public by design":             "aws_ecrpublic_repository_policy",
	"it only narrows what a role allows": "aws_transfer_access aws_transfer_user",
	"it is no IAM policy": `aws_ecr_lifecycle_policy aws_iot_policy_attachment aws_opensearchserverless_access_policy
		aws_opensearchserverless_lifecycle_policy aws_opensearchserverless_security_policy aws_resiliencehub_resiliency_policy
		aws_ses_receipt_filter aws_sns_topic_data_protection_policy aws_eks_access_policy_association`,
	"it is no security group":                 "aws_default_network_acl aws_network_acl",
	"it is no function URL":                   "aws_apigatewayv2_route aws_cloudwatch_event_connection",
	"it is one tag of a group from elsewhere": "aws_autoscaling_group_tag",
}

type block struct {
	Attributes map[string]struct{ Optional, Required bool }
	BlockTypes map[string]struct{} `json:"block_types"`
}

func (b block) takes(argument string) bool {
	_, isBlock := b.BlockTypes[argument]
	return isBlock || b.Attributes[argument].Optional || b.Attributes[argument].Required
}

func TestAccNoTypeOfTheProviderIsForgotten(t *testing.T) {
	t.Parallel()
	m := tftest.NewModule(t, map[string]string{"main.tf": `provider "aws" {}`})
	m.UseProviders(tftest.AWS)
	m.Want(0, "init")
	var schemas struct {
		Providers map[string]struct {
			Resources map[string]struct{ Block block } `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal([]byte(m.Want(0, "providers", "schema", "-json").Stdout), &schemas); err != nil {
		t.Fatal(err)
	}
	types, rules := slices.Collect(maps.Values(schemas.Providers))[0].Resources, awsRules(t)
	excused := strings.Fields(strings.Join(slices.Collect(maps.Values(leftOut)), " "))

	for name, schema := range types {
		for argument, names := range readers {
			isJudged := slices.ContainsFunc(strings.Fields(names), func(rule string) bool { return rules[rule].Types.Select(name) })
			if schema.Block.takes(argument) && !isJudged && !slices.Contains(excused, name) {
				t.Errorf("%s has %s, and is in none of %s", name, argument, names)
			}
		}
		if _, hasAll := schema.Block.Attributes["tags_all"]; hasAll && !schema.Block.takes("tags") {
			t.Errorf("required_tags would fail every %s, which takes no tags", name)
		}
	}
	for name, rule := range rules {
		for _, pattern := range rule.Types {
			if strings.HasPrefix(string(pattern), "aws_") && !slices.ContainsFunc(slices.Collect(maps.Keys(types)), pattern.Match) {
				t.Errorf("%s names %s, which the provider lacks", name, pattern)
			}
		}
	}
}
