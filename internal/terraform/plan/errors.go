package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
)

// ErrSavedPlan is returned for the file that "plan -out" writes, which only its maker can turn into JSON.
var ErrSavedPlan = errors.New("it is a saved plan, not JSON")

// errRemotePlan is returned for the file that "plan -out" writes with HCP Terraform. It is an [ErrSavedPlan].
var errRemotePlan = fmt.Errorf("%w, and only names a run in HCP Terraform", ErrSavedPlan)

// ErrErrored is returned for what Terraform saves of a plan that failed.
var ErrErrored = errors.New("the plan errored, so it is incomplete and cannot be applied\n" +
	"Fix the errors that Terraform reported, and plan again")

var errSurrounded = withRemedy(errors.New("it has other text around the JSON, such as the log lines of a wrapper " +
	"(hashicorp/setup-terraform adds them unless terraform_wrapper is false)"))

func withRemedy(problem error) error {
	return fmt.Errorf("%w\nMake the right file with:\n"+
		"  terraform plan --out tfplan\n  terraform show --json tfplan > plan.json", problem)
}

func notAPlan(what string) error {
	return withRemedy(fmt.Errorf("it is not a plan in JSON, but %s", what))
}

// explainText says what an input is that does not start with a JSON object.
func explainText(data []byte) error {
	holds := func(text string) bool { return bytes.Contains(data, []byte(text)) }
	switch {
	case len(data) == 0:
		return withRemedy(errors.New("it is empty, perhaps because the command that wrote it failed"))
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return ErrSavedPlan
	case holds("\x00"):
		return notAPlan("binary data, or UTF-16 without a byte-order mark")
	case bytes.HasPrefix(skipSpace(data[1:]), []byte("{")) && data[0] == '[':
		return notAPlan("a JSON array (write several plans one after another, without brackets or commas)")
	case holds(`"format_version"`):
		return errSurrounded
	case holds("will perform the following actions"), holds("No changes."), holds("Changes to Outputs:"):
		return notAPlan("the plan as Terraform prints it for people")
	}
	return notAPlan("other text")
}

// Depth is how deeply the JSON of a plan may nest, which the JSON library enforces. Each level of modules takes three.
var Depth = limit.Limit{Max: 10000, Text: "it nests more than 10000 levels deep, which is the limit"}

var (
	errTruncated   = errors.New("it ends in the middle of the plan, so it was cut short")
	errMalformed   = errors.New("it is not valid JSON")
	errNotUTF8     = errors.New("it is not in UTF-8, so it was saved in another encoding")
	errRepeatedKey = errors.New("an object in it has the same key twice, so it was edited or damaged")
)

func isSyntaxError(err error) bool {
	_, isSyntactic := errors.AsType[*jsontext.SyntacticError](err)
	return isSyntactic || errors.Is(err, io.ErrUnexpectedEOF)
}

// explainSyntax replaces the library's error, which quotes the input.
func explainSyntax(err error, data []byte) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errTruncated
	case errors.Is(err, jsontext.ErrDuplicateName):
		return errRepeatedKey
	case strings.HasPrefix(fmt.Sprint(errors.Unwrap(err)), "exceeded max depth"):
		// The library does not export this error.
		return &limit.Error{Limit: Depth}
	case !utf8.Valid(data):
		return errNotUTF8
	}
	return errMalformed
}

func errDamaged(section string) error {
	return fmt.Errorf("its %s is not as Terraform writes it, so it was edited or damaged", section)
}

// These refuse a plan that may do something that no rule would see.
var (
	// Format 0.1 does not say which values are sensitive, and may leave the module and the key out of an address.
	errOlderFormat = errors.New("its format_version is 0.1, so it was made before Terraform 1.0\n" +
		"Plan with Terraform 1.5 or OpenTofu 1.9, or later")
	errNewerFormat = errors.New("its format_version is neither 0.x nor 1.x\nUse a newer tfassert")
	errNewerMode   = errors.New("it has a resource whose mode is not managed, data or ephemeral, " +
		"so no rule could match that\nUse a newer tfassert")
	errDeferred = errors.New("it defers some changes to a later plan, so it does not say what will exist\n" +
		"Plan without -allow-deferral")
	errFiltered = withRemedy(errors.New("its planned_values has resources that its resource_changes lacks, " +
		"so it was filtered or edited"))
)
