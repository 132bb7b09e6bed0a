package check

import (
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
)

// credentialsIn returns the secrets in an environment, which nobody has to point out: the values whose names say so,
// and the passwords of URLs.
func credentialsIn(env []string) (secrets []string) {
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if secret := credentialOf(name, value); secret != "" {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

// credentialOf returns the secret in the value of a variable or a header, or "".
func credentialOf(name, value string) string {
	if redact.IsCredential(name, value) {
		return value
	}
	if !strings.Contains(value, "@") {
		return ""
	}
	parsed, err := url.Parse(value)
	if err != nil {
		return ""
	}
	if password, _ := parsed.User.Password(); redact.IsCredential("password", password) {
		return password
	}
	return ""
}

// MaskCredentials returns the argument environment or headers as it may be stored.
func MaskCredentials(entries map[string]any) map[string]any {
	masked := maps.Clone(entries)
	for name, entry := range entries {
		if value, _ := entry.(string); credentialOf(name, value) != "" {
			masked[name] = maskText
		}
	}
	return masked
}

func maskHeaders(headers http.Header, secrets *redact.Secrets) map[string]string {
	if headers == nil {
		return nil
	}
	masked := map[string]string{}
	for name, values := range headers {
		value := strings.ToValidUTF8(strings.Join(values, ", "), "\uFFFD")
		if masked[name] = secrets.Hide(value, maskText); credentialOf(name, value) != "" {
			masked[name] = maskText
		}
	}
	return masked
}
