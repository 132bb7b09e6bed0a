package config

import (
	"regexp"
	"slices"
)

// The schemas of a root's providers are not at hand before its init, so attributes are judged by their names.
var (
	nameAttribute = regexp.MustCompile(`(^|_)(id|arn|name|identifier|bucket|self_link|email|endpoint|address|addresse` +
		`|host|hostname|fqdn|domain|port|ip|cidr|cidr_block|region|location|zone|partition|prefix|suffix)s?$`)
	// secretID matches the ids that are credentials, such as the secret_id of Vault.
	secretID   = regexp.MustCompile(`(secret|token|session|external)_ids?$`)
	pathPart   = regexp.MustCompile(`(^|_)(url|uri|path|filename|key|namespace|project|role|user|username|for_each)$`)
	credential = regexp.MustCompile(`(^|_)(password|passphrase|secret|token|credentials|(secret|private|api)_key)$`)
)

// isName reports whether an attribute says what an object is called or where it is. No provider calls one sensitive.
func isName(attribute string) bool {
	return nameAttribute.MatchString(attribute) && !secretID.MatchString(attribute)
}

// isPartOfName reports whether a provider may put an argument in an object's id or name.
func isPartOfName(argument string) bool {
	return nameAttribute.MatchString(argument) || pathPart.MatchString(argument) && !isCredential(argument)
}

func isCredential(argument string) bool {
	return credential.MatchString(argument)
}

// typesWithoutSecrets have no sensitive attribute. Other blocks commonly take their names and policies from them.
var typesWithoutSecrets = []string{
	"null_resource", "random_id", "random_integer", "random_pet", "random_string", "random_uuid",
	"time_offset", "time_rotating", "time_sleep", "time_static", "aws_iam_policy_document", "archive_file",
}

func hasNoSensitiveAttribute(resourceType, attribute string) bool {
	if resourceType == "terraform_data" {
		return slices.Contains([]string{"input", "output", "triggers_replace"}, attribute)
	}
	return slices.Contains(typesWithoutSecrets, resourceType)
}

// SeemsSecret reports whether the variable is declared as a secret, or is named like one.
func (v *Variable) SeemsSecret() bool {
	return v.Sensitive || v.Ephemeral || isCredential(v.Name)
}
