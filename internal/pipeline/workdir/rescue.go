package workdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// erroredState is the file in which Terraform leaves a state that its backend would not take.
const erroredState = "errored.tfstate"

// rescueFiles lists where a state goes if Terraform cannot write that file either, the best place first.
// The later ones serve a folder that is read-only or full.
func (r *Runner) rescueFiles() []string {
	name := "errored-" + r.spec.ID + ".tfstate"
	return []string{r.spec.Workdir.Path(name), filepath.Join(r.slot.OutDir(), name), r.temporaryRescueFile()}
}

// temporaryRescueFile tells the root apart from those of other projects, which may have the same name.
func (r *Runner) temporaryRescueFile() string {
	return filepath.Join(os.TempDir(), fmt.Sprintf("errored-%s-%.12s.tfstate", r.spec.ID, digest.Of(r.spec.Workdir.Dir)))
}

// rescueNote lists the rescue files of an apply that may have used one, for a run with another --out or TMPDIR.
// It is "" in a run without claims.
func (r *Runner) rescueNote() string {
	if r.run.claimsDir == "" {
		return ""
	}
	return filepath.Join(r.run.claimsDir, "rescue-"+digest.Of(r.spec.Workdir.Dir, r.spec.ID))
}

// noteRescueFiles does not stop an apply if it fails: the root's message names the copy too.
func (r *Runner) noteRescueFiles() {
	_ = os.WriteFile(r.rescueNote(), []byte(strings.Join(r.rescueFiles(), "\x00")), 0o600)
}

// divertErroredState makes Terraform print a state that it cannot save, by putting a folder in the file's place.
// When a backend is down, roots that share a folder would otherwise overwrite each other's only copy.
// The last run to give up a [claim] in the folder removes it.
func (r *Runner) divertErroredState() error {
	if !r.spec.SharesDir {
		return nil
	}
	err := os.Mkdir(r.spec.Workdir.Path(erroredState), 0o700)
	// Where we cannot write, Terraform cannot either.
	isReadOnly := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
	if err == nil || errors.Is(err, fs.ErrExist) || isReadOnly {
		return nil
	}
	return fmt.Errorf("the apply was not started: %w", err)
}

// reportUnsavedState returns an error if the apply that has just failed left its state outside the backend.
func (r *Runner) reportUnsavedState(transcript *cli.Transcript) error {
	if transcript.StateIsInLog {
		return errors.New("the apply could not save its state, and no file would take it. " +
			"The only copy is in the log, after \"Emergency state dump\". " +
			"Save it in a file, and push that to the backend")
	}
	if file := r.spec.Workdir.Path(erroredState); transcript.RescuedState != "" && regularfile.Is(file) {
		// Terraform prints the state only if it could not write all of this.
		_ = os.Remove(file)
	}
	return r.checkNoUnsavedState()
}

// checkNoUnsavedState stops a root whose backend lacks the record of an earlier apply.
// A plan would offer to create those resources again.
func (r *Runner) checkNoUnsavedState() error {
	note, _ := regularfile.Read(r.rescueNote())
	own := append(r.rescueFiles(), r.spec.Workdir.Path(erroredState))
	for _, file := range slices.Concat(own, strings.Split(string(note), "\x00")) {
		info, err := os.Stat(file)
		// Anyone can write to the temporary folder, and we must not advise pushing a stranger's state.
		mayBeForeign := file == r.temporaryRescueFile() || !slices.Contains(own, file)
		if err != nil || mayBeForeign && !private.IsOurs(info) {
			continue
		}
		if info.Mode().IsRegular() {
			return errors.New(r.adviseOn(file))
		}
	}
	return nil
}

func (r *Runner) adviseOn(file string) string {
	content, err := regularfile.Read(file)
	var state struct {
		EncryptedData string `json:"encrypted_data"`
	}
	if err == nil && json.Unmarshal(content, &state, jsontext.AllowInvalidUTF8(true)) != nil {
		return fmt.Sprintf("An apply could not save its state, and %s holds only a part of it, "+
			"perhaps because the disk was full. "+
			"Terraform then prints the state, so look in that apply's log. "+
			"Push it to the backend, delete the file, and plan again", r.shown(file))
	}

	name := file
	if filepath.Dir(file) == r.spec.Workdir.Dir {
		name = filepath.Base(file)
	}
	var steps string
	switch {
	case r.spec.SharesDir && name == erroredState:
		steps = "Find out which of that folder's roots it belongs to, and push it to that root's backend. "
	case state.EncryptedData != "":
		steps = "It is encrypted, and only a state in clear can be pushed. " +
			"Set TF_VAR_NAME for each variable of its encryption that no file holds, and run\n" + r.pushEncrypted(name)
	default:
		steps = "Run\n" + r.commandLine("state", "push", name) + "\n"
	}
	return fmt.Sprintf("An apply could not save its state, and left the only copy in %s. "+
		"It holds secrets and git may not ignore it, so do not commit it. %s"+
		"Once that has worked, delete the file, and plan again", r.shown(file), steps)
}

// pushEncrypted has OpenTofu decrypt the file, by making it the state of a local backend for a moment.
// Those steps do not go through tfassert run, which would give that backend the root's settings.
func (r *Runner) pushEncrypted(file string) string {
	const (
		dataDir   = ".terraform/rescue"
		override  = "rescue_override.tf.json"
		decrypted = dataDir + "/clear.tfstate"
	)
	path, _ := json.Marshal(file, jsontext.AllowInvalidUTF8(true))
	// The values of -var are left out, since one may be the passphrase.
	var varFiles []string
	for _, varFile := range r.variables().Values("-var-file") {
		if relative, err := filepath.Rel(r.spec.Workdir.Dir, r.spec.Workdir.Path(varFile)); err == nil {
			varFiles = append(varFiles, "-var-file="+filepath.ToSlash(relative))
		}
	}
	rescue := func(args ...string) string {
		return "TF_WORKSPACE=default TF_CLI_ARGS_init= TF_DATA_DIR=" + dataDir + " " +
			shellWords(slices.Concat([]string{r.spec.CLI.Name(), "-chdir=" + r.spec.Path}, args, varFiles))
	}
	inRoot := func(name string) string { return quote(r.spec.Path + "/" + name) }
	return strings.Join([]string{
		"printf %s " + quote(`{"terraform":{"backend":{"local":{"path":`+string(path)+`}}}}`) + " > " + inRoot(override),
		rescue("init", "-reconfigure"),
		"(umask 077; " + rescue("state", "pull") + " > " + inRoot(decrypted) + ")",
		"rm " + inRoot(override),
		r.commandLine(slices.Concat([]string{"state", "push"}, varFiles, []string{decrypted})...) + " && rm -r " + inRoot(dataDir),
	}, "\n") + "\n"
}
