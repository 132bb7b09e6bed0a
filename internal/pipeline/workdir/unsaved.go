package workdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// erroredState is the file in which Terraform leaves a state that its backend would not take.
const erroredState = "errored.tfstate"

// rescueFiles lists where a state goes if Terraform cannot write that file either, the best place first.
// The later ones serve a folder that is read-only or full.
func (w *Workdir) rescueFiles() []string {
	name := "errored-" + w.ID + ".tfstate"
	return []string{w.Place.Path(name), filepath.Join(w.slot.OutDir(), name), w.temporaryRescueFile()}
}

// temporaryRescueFile tells the root apart from those of other projects, which may have the same name.
func (w *Workdir) temporaryRescueFile() string {
	return filepath.Join(os.TempDir(), fmt.Sprintf("errored-%s-%.12s.tfstate", w.ID, digest(w.Place.Dir)))
}

// divertErroredState makes Terraform print a state that it cannot save, by putting a folder in the file's place.
// When a backend is down, roots that share a folder would otherwise overwrite each other's only copy.
func (w *Workdir) divertErroredState() error {
	if !w.SharesDir {
		return nil
	}
	path := w.Place.Path(erroredState)
	w.run.diversions.Store(path, true)
	err := os.Mkdir(path, 0o700)
	// Where we cannot write, Terraform cannot either.
	if err == nil || errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return nil
	}
	return fmt.Errorf("the apply was not started: %w", err)
}

// reportUnsavedState returns an error if the apply that has just failed left its state outside the backend.
func (w *Workdir) reportUnsavedState(transcript *cli.Transcript) error {
	if transcript.StateIsInLog {
		return errors.New("the apply could not save its state, and no file would take it. The only copy is in the log, after \"Emergency state dump\". " +
			"Save it in a file, and push that to the backend")
	}
	if file := w.Place.Path(erroredState); transcript.RescuedState != "" && isFile(file) {
		// Terraform prints the state only if it could not write all of this.
		_ = os.Remove(file)
	}
	return w.refuseUnsavedState()
}

// refuseUnsavedState stops a root whose backend lacks the record of an earlier apply.
// A plan would offer to create those resources again.
func (w *Workdir) refuseUnsavedState() error {
	for _, file := range append(w.rescueFiles(), w.Place.Path(erroredState)) {
		info, err := os.Stat(file)
		// Anyone can write to the temporary folder, and we must not advise pushing a stranger's state.
		if err == nil && info.Mode().IsRegular() && (file != w.temporaryRescueFile() || private.IsOurs(info)) {
			return errors.New(w.adviseOn(file))
		}
	}
	return nil
}

func (w *Workdir) adviseOn(file string) string {
	content, err := os.ReadFile(file)
	var state struct {
		EncryptedData string `json:"encrypted_data"`
	}
	if err == nil && json.Unmarshal(content, &state) != nil {
		return fmt.Sprintf("An apply could not save its state, and %s holds only a part of it, perhaps because the disk was full. "+
			"Terraform then prints the state, so look in that apply's log. Push it to the backend, delete the file, and plan again", w.shown(file))
	}

	name := file
	if filepath.Dir(file) == w.Place.Dir {
		name = filepath.Base(file)
	}
	var steps string
	switch {
	case w.SharesDir && name == erroredState:
		steps = "Find out which of that folder's roots it belongs to, and push it to that root's backend. "
	case state.EncryptedData != "":
		steps = "It is encrypted, and only a state in clear can be pushed. With the root's variables set, in " + w.Path + ", run\n" + w.pushEncrypted(name)
	default:
		steps = "In " + w.Path + ", run\n" + w.commandLine("state", "push", name) + "\n"
	}
	return fmt.Sprintf("An apply could not save its state, and left the only copy in %s. It holds secrets and git may not ignore it, so do not commit it. %sOnce that has worked, delete the file, and plan again", w.shown(file), steps)
}

// pushEncrypted has OpenTofu decrypt the file, by making it the state of a local backend for a moment.
func (w *Workdir) pushEncrypted(file string) string {
	const dataDir, override, decrypted = ".terraform/rescue", "rescue_override.tf.json", ".terraform/rescue/clear.tfstate"
	path, _ := json.Marshal(file)
	rescue := func(args ...string) string {
		return "TF_WORKSPACE=default TF_CLI_ARGS_init= " + w.commandLineWith(dataDir, "default", args...)
	}
	return strings.Join([]string{
		"printf %s " + quote(`{"terraform":{"backend":{"local":{"path":`+string(path)+`}}}}`) + " > " + override,
		rescue("init", "-reconfigure"),
		rescue("state", "pull") + " > " + decrypted,
		"rm " + override,
		w.commandLine("state", "push", decrypted) + " && rm -r " + dataDir,
	}, "\n") + "\n"
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}
