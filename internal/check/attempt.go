package check

import (
	"context"
	"net/http"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
)

// A probe makes one attempt, and returns promptly once ctx ends. It writes what it receives to output.
type probe func(ctx context.Context, output *capture) attempt

// attempt is what a probe found. Its texts are not masked yet.
type attempt struct {
	status Status
	failure
	// code is the exit code or the HTTP status, if there is one.
	code    *int
	streams []namedText
	// headers holds those of a response.
	headers http.Header
	// cutShort is set when a stream may end in the middle of a secret.
	cutShort bool
}

// maskText stands in the place of a secret.
const maskText = "***"

// masked returns one of the attempt's streams without the secrets.
func (a attempt) masked(stream namedText, secrets *redact.Secrets) string {
	if a.cutShort {
		return secrets.HideTruncated(stream.text, maskText)
	}
	return secrets.Hide(stream.text, maskText)
}

// failure says why an attempt did not pass.
type failure struct {
	// reason quotes nothing that the probe received.
	reason string
	// explanation, if there is one, takes the place of reason in a log, and may quote what was received.
	explanation string
	// unmet names the argument whose expectation was missed.
	unmet string
}

type namedText struct{ name, text string }
