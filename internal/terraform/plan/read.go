package plan

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
)

// Size limits the bytes of one input.
var Size = limit.Limit{Max: 1 << 30, Text: "it is larger than 1 GiB, which is the limit"}

// ReadAll reads an input to its end, and returns its plans as [Parse] does.
func ReadAll(input io.Reader) ([]*Plan, error) {
	data, err := readLimited(input)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

func readLimited(input io.Reader) ([]byte, error) {
	limited := io.LimitReader(input, int64(Size.Max)+1)
	if file, isFile := input.(fs.File); isFile {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if err := Size.Check(int(min(info.Size(), math.MaxInt32))); err != nil {
				return nil, err
			}
			// With room for the whole file, the buffer is never copied.
			buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
			_, err = buffer.ReadFrom(limited)
			return buffer.Bytes(), err
		}
	}
	return io.ReadAll(limited)
}

// Parse returns the plans, one or more, that follow each other in data. They keep data, which must not change.
// The text of an error continues a sentence that names the input.
func Parse(data []byte) ([]*Plan, error) {
	if err := Size.Check(len(data)); err != nil {
		return nil, err
	}
	// Decoding copies the data, and input that starts with a brace has no byte-order mark.
	if !bytes.HasPrefix(data, []byte("{")) {
		var err error
		if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
			return nil, err
		}
	}
	rest := skipSpace(data)
	if !bytes.HasPrefix(rest, []byte("{")) || bytes.HasPrefix(rest, []byte("{\x00")) {
		return nil, explainText(rest)
	}
	var plans []*Plan
	for len(rest) > 0 {
		if rest[0] != '{' {
			return nil, errSurrounded
		}
		plan, after, err := parseNext(rest)
		if err != nil {
			if len(plans) > 0 {
				// Not wrapped: one document among several is no saved plan, whatever it looks like.
				return nil, fmt.Errorf("after plan %d, %s", len(plans), err.Error())
			}
			return nil, err
		}
		// Joining files that Windows wrote leaves byte-order marks between them.
		plans, rest = append(plans, plan), skipSpace(bytes.TrimPrefix(after, []byte("\uFEFF")))
	}
	return plans, nil
}

// ParseOne is [Parse] for the output of one "show -json" that we started. It skips the lines that a version
// manager's shim or a wrapper prints around the JSON, which Terraform writes on one line.
func ParseOne(data []byte) (*Plan, error) {
	plans, err := Parse(withoutLogLines(data))
	if err != nil {
		return nil, err
	}
	if len(plans) != 1 {
		return nil, fmt.Errorf("it holds %d plans instead of one", len(plans))
	}
	return plans[0], nil
}

// ParseSketch is [ParseOne] for the JSON that a test of rules describes. Such a test gives only the attributes that
// matter to it, so [Resource.Select] takes any other as null, which is how a real plan has one that is not set.
// A resource for which it has no provider block uses a default configuration.
func ParseSketch(data []byte) (*Plan, error) {
	p, err := ParseOne(data)
	if err != nil {
		return nil, err
	}
	for _, r := range slices.Concat(p.Resources, p.ActionInvocations) {
		r.omitsNulls = true
		if block := p.Configuration().Block(r.Address); block != nil && block.Provider == nil {
			block.Provider = &ProviderConfig{Name: r.Provider.Name(), Source: r.Provider}
		}
	}
	return p, nil
}

// ParseUnchecked reads the output of "show -json" even for a plan that errored, or else returns nil. The plan is good
// for finding its secrets, but not for a review.
func ParseUnchecked(shown []byte) *Plan {
	doc, _, err := readDocument(skipSpace(withoutLogLines(shown)))
	if err != nil {
		return nil
	}
	p, err := doc.plan()
	if err != nil {
		return nil
	}
	return p
}

// ReadUnchanged returns the resources, without any values, of a saved plan that is known to change nothing. Its
// refreshed state lists them, which saves a "show -json" that would start every provider.
// It returns false for anything unexpected, such as an encrypted plan, and the caller must then use "show".
func ReadUnchanged(path string) (*Plan, bool) {
	text, err := planfile.Read(path, (*planfile.File).State)
	if err != nil {
		return nil, false
	}
	state, err := text.Decode()
	if err != nil {
		return nil, false
	}
	p, providers := &Plan{Parts: PartAddresses, priorOutputs: state.Outputs}, new(providerNames)
	for _, object := range state.Objects {
		entry := stateJSON{
			Address: object.Address, Deposed: object.Deposed, Provider: object.Provider,
			Mode: object.Resource.Mode, Type: object.Resource.Type, Name: object.Resource.Name,
		}
		p.Resources = append(p.Resources, entry.untouched(object.Module, providers))
	}
	return p, true
}

// withoutLogLines returns the only line that opens as Terraform's JSON does, or else all of the output.
func withoutLogLines(output []byte) []byte {
	var found [][]byte
	for line := range bytes.Lines(output) {
		opensAsPlan := bytes.HasPrefix(line, []byte(`{"format_version":"`))
		if opensAsPlan && bytes.HasSuffix(bytes.TrimRight(line, whitespace), []byte("}")) {
			found = append(found, line)
		}
	}
	if len(found) != 1 {
		return output
	}
	return found[0]
}

// parseNext returns the plan that data starts with, and what follows it.
func parseNext(data []byte) (*Plan, []byte, error) {
	doc, length, err := readDocument(data)
	if err != nil {
		return nil, nil, withRemedy(err)
	}
	if err := doc.checkIsPlan(); err != nil {
		return nil, nil, err
	}
	p, err := doc.plan()
	if err != nil {
		return nil, nil, withRemedy(err)
	}
	if p.showsError() {
		return nil, nil, ErrErrored
	}
	return p, skipSpace(data[length:]), doc.checkReviewable(p.Resources)
}

// whitespace is what JSON allows between tokens.
const whitespace = " \t\r\n"

func skipSpace(data []byte) []byte {
	return bytes.TrimLeft(data, whitespace)
}
