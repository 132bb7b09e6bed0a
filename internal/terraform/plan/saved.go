package plan

import (
	"archive/zip"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// readSavedEntry returns one file of a saved plan, which is a zip archive.
func readSavedEntry(path, name string) ([]byte, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }()
	file, err := archive.Open(name)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(file, MaxBytes))
}

// Options are those that a plan was made with. A saved plan has them, and its JSON does not.
type Options struct {
	Destroy     bool
	RefreshOnly bool
	// Targeted is set by -target and -exclude.
	Targeted bool
	// Workspace is empty if the plan does not say.
	Workspace string

	errored bool
}

// Fields of Plan and Backend in planfile.proto, which omits one that has its zero value.
const (
	targetsField   = 5
	excludesField  = 6 // only in OpenTofu
	backendField   = 13
	modeField      = 17
	erroredField   = 20
	workspaceField = 3
)

// ReadOptions fails for a plan that is encrypted, or kept in HCP Terraform.
func ReadOptions(path string) (*Options, error) {
	message, err := readSavedEntry(path, "tfplan")
	if err != nil {
		return nil, err
	}
	fields, err := protoFields(message)
	if err != nil {
		return nil, err
	}
	backend, err := protoFields(fields[backendField])
	const destroyMode, refreshOnlyMode = "\x01", "\x02"
	return &Options{
		Destroy:     string(fields[modeField]) == destroyMode,
		RefreshOnly: string(fields[modeField]) == refreshOnlyMode,
		Targeted:    fields[targetsField] != nil || fields[excludesField] != nil,
		Workspace:   string(backend[workspaceField]),
		errored:     fields[erroredField] != nil,
	}, err
}

// protoFields returns the last value of each field of a protocol buffer.
func protoFields(message []byte) (map[protowire.Number][]byte, error) {
	fields := map[protowire.Number][]byte{}
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return nil, protowire.ParseError(length)
		}
		_, _, tagLength := protowire.ConsumeTag(message)
		if fields[number] = message[tagLength:length]; kind == protowire.BytesType {
			fields[number], _ = protowire.ConsumeBytes(fields[number])
		}
		message = message[length:]
	}
	return fields, nil
}

// CheckSaved takes the file of which p is the JSON form, and sets p.Options if it can. It returns [ErrErrored] for
// a plan that failed, which Terraform 1.4 and 1.5 save without saying so in the JSON.
func (p *Plan) CheckSaved(path string) error {
	p.Origin.File = path
	options, err := ReadOptions(path)
	if err == nil {
		p.Options = options
	}
	switch {
	case p.sections["errored"] != nil:
		return nil
	case err == nil && options.errored:
		return ErrErrored
	}
	return err
}

// showsError recognises the JSON of a plan that failed by a failed precondition or postcondition. That is only a warning in
// a plan that refreshes or destroys, so the plan must also create or update something.
func (p *Plan) showsError() bool {
	return p.sections["errored"] == nil &&
		slices.ContainsFunc(p.Checks, func(check Check) bool { return check.Failed && check.Kind != CheckBlock }) &&
		slices.ContainsFunc(p.Resources, func(r *Resource) bool { return r.Does.Any(Create | Update) })
}
