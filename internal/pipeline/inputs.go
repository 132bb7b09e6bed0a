package pipeline

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/compare"
)

// An apply evaluates the blocks that it changes once more. A file or a sensitive variable can then reach a provisioner,
// or a value that was known only after apply, without having shown in any plan. So the manifest has digests of those.
// What only a provider, a backend or an unchanged resource reads is left out, since credentials differ from job to job.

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

// fingerprint identifies a plan, with the sensitive variables that its changes read.
func fingerprint(p *plan.Plan, tree *config.Tree, refreshOnly bool) *compare.Fingerprint {
	options := compare.Options{RefreshOnly: refreshOnly, IgnoredVariables: tree.Module.EphemeralVariables()}
	feeders := tree.FeedersOf(evaluatedByApply(p), false)
	for _, name := range slices.Sorted(maps.Keys(tree.Module.Variables)) {
		if tree.Module.Variables[name].Sensitive && (feeders.Variables[name] || feeders.Incomplete) {
			options.AppliedSecrets = append(options.AppliedSecrets, name)
		}
	}
	return new(compare.Take(p, options))
}

// inputDifference says how the state or the code of a second plan differs from the reviewed one, or returns "".
func inputDifference(reviewed, later store.Inputs) string {
	if reviewed.State != later.State {
		return "its backend is not the one that it was reviewed with"
	}
	// A data directory can still list a module that is no longer called. A new call shows in the caller's files.
	for key, files := range later.Modules {
		if was, ok := reviewed.Modules[key]; ok && was != files {
			return "its .tf files, or those of a module, are not the reviewed ones"
		}
	}
	return ""
}

// fileDigester makes and checks the digests of the files that a plan's changes read.
type fileDigester struct {
	// slow is set beside an encrypted plan. A file as short as a password then gets a salted digest that is slow to
	// compute, so that the manifest allows no fast guessing.
	slow bool
	salt string
}

// record returns the digest of each file, by its path from the root's folder.
func (d fileDigester) record(root *roots.Root, files []string) map[string]string {
	digests := map[string]string{}
	for _, file := range files {
		name, err := filepath.Rel(root.Dir, file)
		if err != nil {
			name = file
		}
		digests[filepath.ToSlash(name)] = d.digest(file)
	}
	return digests
}

// check returns [workdir.Outdated] if a file is not as the plan run recorded it.
func (d fileDigester) check(root *roots.Root, record *store.Record) error {
	for _, name := range slices.Sorted(maps.Keys(record.Plan.Files)) {
		recorded := filepath.FromSlash(name)
		file := recorded
		if !filepath.IsAbs(file) {
			file = filepath.Join(root.Dir, file)
		}
		if _, err := os.Stat(file); err != nil && project.Contains(root.DataDir(), file) {
			continue // Init has yet to install its module.
		} else if err != nil && !filepath.IsLocal(recorded) {
			// A file outside the checkout, as in the home folder, has not moved with it.
			file = filepath.Join(record.Binding.Dir, recorded)
		}
		if d.digest(file) != record.Plan.Files[name] {
			return workdir.Outdated("Its changes read the file " + name +
				", which is not as it was when they were reviewed.")
		}
	}
	return nil
}

// digest returns "" for anything but a readable file.
func (d fileDigester) digest(path string) string {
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
	if d.slow && info.Size() <= short {
		sum, _ = pbkdf2.Key(sha256.New, string(sum), []byte(d.salt), rounds, sha256.Size)
	}
	return hex.EncodeToString(sum)
}
