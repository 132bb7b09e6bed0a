package pipeline

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// An apply evaluates the blocks that it changes once more. A file or a sensitive variable can then reach a provisioner,
// or a value that was known only after apply, without having shown in any plan. What only a provider, a backend or an
// unchanged resource reads is left out, since credentials differ from job to job.

// evaluatedByApply returns the addresses of the resources and outputs whose configuration an apply evaluates.
func evaluatedByApply(p *plan.Plan) (addresses []string) {
	for _, r := range p.Resources {
		if r.NeedsApply() && r.Does.Any(plan.Create|plan.Update|plan.Read|plan.Unrecognized) {
			addresses = append(addresses, r.Address)
		}
	}
	for _, invocation := range p.ActionInvocations {
		addresses = append(addresses, invocation.Address)
	}
	for name, output := range p.Outputs {
		if output.Does.Any(plan.Create | plan.Update) {
			addresses = append(addresses, "output."+name)
		}
	}
	return addresses
}

// recordInputs notes what the apply of a plan that has passed must find as it is now.
func (j *job) recordInputs(p *plan.Plan) error {
	tree, err := j.root.Tree.WithInstalled(j.root.DataDir())
	if err != nil {
		return fmt.Errorf("its modules cannot be read: %w", err)
	}
	if len(j.after) > 0 {
		j.reviewed.Fingerprint = j.fingerprint(p, tree)
		j.reviewed.Inputs = j.workdir.Inputs()
	}
	j.reviewed.Files = map[string]string{}
	for _, file := range tree.FilesReadBy(evaluatedByApply(p)) {
		name, err := filepath.Rel(j.root.Dir, file)
		if err != nil {
			name = file
		}
		j.reviewed.Files[filepath.ToSlash(name)] = fileDigest(file, j.file.IsEncrypted(), j.reviewed.Checksum)
	}
	return nil
}

func (j *job) fingerprint(p *plan.Plan, tree *config.Tree) *plan.Fingerprint {
	options := plan.CompareOptions{RefreshOnly: j.run.selection.RefreshOnly, IgnoredVariables: tree.Module.EphemeralVariables()}
	feeders := tree.FeedersOf(evaluatedByApply(p), false)
	for _, name := range slices.Sorted(maps.Keys(tree.Module.Variables)) {
		if tree.Module.Variables[name].Sensitive && (feeders.Variables[name] || feeders.Incomplete) {
			options.AppliedSecrets = append(options.AppliedSecrets, name)
		}
	}
	return new(p.Fingerprint(options))
}

// requireReviewedFiles must come after the applies of earlier roots, which may write such a file.
func (j *job) requireReviewedFiles(record *store.Record) error {
	for _, name := range slices.Sorted(maps.Keys(record.Plan.Files)) {
		file := filepath.FromSlash(name)
		if !filepath.IsAbs(file) {
			file = filepath.Join(j.root.Dir, file)
		}
		if _, err := os.Stat(file); err != nil && project.Contains(j.root.DataDir(), file) {
			continue // Init has yet to install its module.
		} else if err != nil && !filepath.IsLocal(filepath.FromSlash(name)) {
			// One outside the checkout, as in the home folder, has not moved with it.
			file = filepath.Join(record.Binding.Dir, filepath.FromSlash(name))
		}
		if fileDigest(file, j.slot.Plan().IsEncrypted(), record.Plan.Checksum) != record.Plan.Files[name] {
			return workdir.Outdated(fmt.Sprintf("Its changes read the file %s, which is not as it was when they were reviewed.", name))
		}
	}
	return nil
}

// fileDigest returns "" for what is no readable file. Beside an encrypted plan, that of a file as short as
// a password is slow to compute, so that it allows no fast guessing.
func fileDigest(path string, isBesideEncrypted bool, salt string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	sum := hash.Sum(nil)
	const short, rounds = 256, 100_000
	if isBesideEncrypted && info.Size() <= short {
		sum, _ = pbkdf2.Key(sha256.New, string(sum), []byte(salt), rounds, sha256.Size)
	}
	return hex.EncodeToString(sum)
}
