package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// ReadJSON reads a report in the JSON format. Its errors never quote the input.
func ReadJSON(in io.Reader) (*result.Result, error) {
	content, err := io.ReadAll(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	var doc struct {
		FormatVersion string `json:"format_version"`
		Passed        *bool  `json:"passed"`
		result.Result
	}
	// A value of the wrong type does not end the decoding, so a newer version is still recognised.
	err = json.Unmarshal(content, &doc)
	_, malformed := errors.AsType[*json.SyntaxError](err)
	major, _, _ := strings.Cut(doc.FormatVersion, ".")
	switch {
	case malformed:
		return nil, errors.New("it is not a tfassert result: it is cut short, or is not JSON")
	case major == "" || doc.Passed == nil:
		return nil, errors.New("it is not a tfassert result: it lacks format_version or passed")
	case major != formatVersion:
		return nil, fmt.Errorf("its format_version is not %s: read it with the newer tfassert that wrote it", formatVersion)
	case err != nil || doc.Command == "":
		return nil, errors.New("it is not a tfassert result: a field is missing or has the wrong type")
	case !*doc.Passed && doc.Result.Passed():
		return nil, errors.New("it records a failure but no cause that this version knows: read it with the tfassert that wrote it")
	}
	// Only the first release leaves the list out.
	doc.RulesFilesUnknown = doc.RulesFilesUnknown || doc.RulesFiles == nil
	return &doc.Result, nil
}
