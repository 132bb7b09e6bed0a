package report

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// formatVersion changes only when a reader of the old version would misread the new. Fields may be added without it.
const formatVersion = "1"

// writeJSON adds what follows from the result, so that readers need not work it out.
func writeJSON(w io.Writer, r *result.Result) error {
	document := struct {
		FormatVersion string `json:"format_version"`
		Passed        bool   `json:"passed"`
		*outputs             // absent from a review
		*result.Result
	}{FormatVersion: formatVersion, Passed: r.Passed(), Result: r}
	if !r.IsReview() {
		document.outputs = new(outputsOf(r))
	}
	return encodeJSON(w, document)
}

// encodeJSON writes an empty list as [], never as null.
func encodeJSON(w io.Writer, document any) error {
	content, err := json.Marshal(document, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	// Whatever needs escaping can only be inside a string.
	_, err = io.WriteString(w, logtext.Disarm(string(append(content, '\n')), logtext.UnicodeEscape))
	return err
}
