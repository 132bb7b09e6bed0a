package report

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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
		// Outputs is nil for a review.
		*result.Outputs
		*result.Result
	}{FormatVersion: formatVersion, Passed: r.Passed(), Result: r}
	if !r.IsReview() {
		document.Outputs = new(r.Outputs())
	}
	return encodeJSON(w, document)
}

// encodeJSON writes an empty list as [], never as null.
func encodeJSON(w io.Writer, document any) error {
	content, err := json.Marshal(document, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	// Whatever needs escaping can only be inside a string.
	_, err = io.WriteString(w, logtext.Disarm(string(append(content, '\n')), logtext.UnicodeEscape))
	return err
}

// ReadJSON reads a report in the JSON format. Its errors never quote the input.
func ReadJSON(in io.Reader) (*result.Result, error) {
	content, err := io.ReadAll(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	// The header is decoded by itself, so that a newer version is recognised whatever its other fields hold.
	var header struct {
		FormatVersion string `json:"format_version"`
		Passed        *bool  `json:"passed"`
	}
	headerErr := json.Unmarshal(content, &header)
	major, _, _ := strings.Cut(header.FormatVersion, ".")
	switch {
	case headerErr != nil && !jsontext.Value(content).IsValid():
		return nil, errors.New("it is not a tfassert result: it is cut short, or is not JSON")
	case headerErr != nil || major == "" || header.Passed == nil:
		return nil, errors.New("it is not a tfassert result: it lacks format_version or passed")
	case major != formatVersion:
		return nil, fmt.Errorf("its format_version is not %s: "+
			"read it with the newer tfassert that wrote it", formatVersion)
	}

	var r result.Result
	if err := json.Unmarshal(content, &r); err != nil || r.Command == "" {
		return nil, errors.New("it is not a tfassert result: a field is missing or has the wrong type")
	}
	if !*header.Passed && r.Passed() {
		return nil, errors.New("it records a failure but no cause that this version knows: " +
			"read it with the tfassert that wrote it")
	}
	// Only the first release leaves the list out.
	r.RulesFilesUnknown = r.RulesFilesUnknown || r.RulesFiles == nil
	return &r, nil
}
