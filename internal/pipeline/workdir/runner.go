// Package workdir runs init, plan, show and apply in one root, and guards that root's state.
//
// A [Run] holds what the roots of one command share, and opens a [Runner] for each. A runner starts no Terraform whose
// answer it does not need. It never lets init move a state, applies only the file that was reviewed, and stops a root
// while a state that could not be saved lies in its folder. A [claim] keeps two runs out of one root.
package workdir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/relay"
)

// Runner runs Terraform in one root. It is not safe for concurrent use.
type Runner struct {
	spec     Spec
	run      *Run
	slot     store.Slot
	observer Observer

	// version is that of the program which made the last plan.
	version string
	// initialised is whether this run has run init, and initIsDue whether it must.
	initialised, initIsDue bool
	// adopted is whether the root carries on from a plan that an earlier run saved.
	adopted bool
	// adoptedFirstDigest is whether that run identified the state by a [backend.Record.FirstDigest].
	adoptedFirstDigest bool
}

// Plan saves a plan in file, after an init if one is needed. Its error is a [*Failure] if Terraform failed,
// and the file may then hold a partial plan.
func (r *Runner) Plan(ctx context.Context, file store.PlanFile) (Planned, error) {
	if err := r.checkNoUnsavedState(); err != nil {
		return Planned{}, err
	}
	if err := r.initIfNeeded(ctx); err != nil {
		return Planned{}, err
	}
	transcript, planned, err := r.runPlan(ctx, file)
	// Terraform is the better judge of the other cases that need an init.
	if err == nil && !r.initialised && transcript.Diagnostics.NeedsInit() {
		if err := r.init(ctx); err != nil {
			return Planned{}, err
		}
		transcript, planned, err = r.runPlan(ctx, file)
	}
	if err != nil {
		return Planned{}, err
	}

	r.version = transcript.Version
	for _, diagnostic := range transcript.Diagnostics {
		r.log("\n" + diagnostic.Text())
	}
	r.log(transcript.Stderr)
	// An interrupted plan may have left things out.
	if !transcript.Succeeded() || ctx.Err() != nil || !regularfile.PathExists(string(file)) {
		return Planned{}, r.failure(ctx, "plan", transcript.Exit, transcript.Diagnostics)
	}
	return planned, nil
}

func (r *Runner) runPlan(ctx context.Context, file store.PlanFile) (*cli.Transcript, Planned, error) {
	r.observer.Phase("plan")
	// A function cannot warn, so one that was lowered leaves this file.
	loweredCall := string(file) + ".lowered"
	var planned Planned
	workdir := r.spec.Workdir.With(gate.LoweredCallVariable + "=" + loweredCall)
	flags := slices.Concat(r.spec.VarFiles, r.run.PlanFlags)
	// A mistake in these has stopped the run before any root started.
	fromEnv, _ := cli.EnvFlags(workdir, "plan")
	request := relay.PlanRequest{
		CLI: r.spec.CLI, Workdir: workdir, Source: r.spec.Source,
		IsTargeted: slices.Concat(fromEnv, flags).AreTargeting() || flags.Values("-invoke") != nil,
	}
	request.Run = func(ctx context.Context, workdir cli.Workdir) (*cli.Transcript, error) {
		if err := errors.Join(file.Reset(), os.RemoveAll(loweredCall)); err != nil {
			return nil, fmt.Errorf("there is no place for the plan: %w", err)
		}
		planned = Planned{}
		return r.spec.CLI.Plan(ctx, workdir, string(file), flags, func(event cli.Event) {
			r.follow(event)
			planned.note(event)
			if (event.Type == "" || event.Type == "log") && ctx.Err() == nil {
				r.log(event.Text())
			}
		})
	}
	transcript, err := r.run.relay.Plan(ctx, request)
	if err != nil {
		return nil, Planned{}, err
	}
	if regularfile.PathExists(loweredCall) {
		planned.LoweredCall = true
	}
	planned.MayChange = transcript.MayChange()
	planned.ExitedWithChanges = transcript.Exit.Code == 2
	planned.Warns = len(transcript.Diagnostics) > 0 || planned.LoweredCall
	locked, _ := lockfile.Read(workdir.Dir)
	planned.MayHaveGates = r.spec.CLI.HasDevOverrides(workdir) ||
		slices.ContainsFunc(locked, func(provider lockfile.Provider) bool { return gate.IsProvider(provider.Address) })
	return transcript, planned, nil
}

// Show returns a saved plan as JSON and, if wanted, as text for people. Both hold secrets.
func (r *Runner) Show(ctx context.Context, file store.PlanFile, wantText bool) (relay.Shown, error) {
	if err := r.initIfNeeded(ctx); err != nil {
		return relay.Shown{}, err
	}
	r.observer.Phase("review")
	request := relay.ShowRequest{CLI: r.spec.CLI, Workdir: r.spec.Workdir, PlanFile: string(file), WantText: wantText}
	if r.spec.Module.EvaluatesEarly {
		request.Variables = r.variables()
	}
	shown, err := r.run.relay.Show(ctx, request)
	switch {
	case ctx.Err() != nil:
		return relay.Shown{}, ctx.Err()
	case err != nil:
		r.log(err.Error())
		return relay.Shown{}, &Failure{Ending: r.spec.CLI.Name() + " show could not read the plan"}
	}
	return shown, nil
}

// Apply applies a saved plan, provided that the file is still the reviewed one. It makes one attempt.
func (r *Runner) Apply(ctx context.Context, file store.PlanFile, reviewed store.PlanRecord, flags cli.Flags) error {
	if err := r.checkNoUnsavedState(); err != nil {
		return err
	}
	if err := r.initIfNeeded(ctx); err != nil {
		return err
	}
	r.observer.Phase("apply")
	if err := cmp.Or(r.divertErroredState(), Verify(file, reviewed)); err != nil {
		return err
	}

	workdir := r.spec.Workdir
	if !reviewed.LowersGates {
		// A gate that is judged only now would otherwise be lowered with nobody to see it.
		workdir = workdir.With(gate.MaxSeverityVariable + "=")
	} else if reviewed.MaxSeverity != "" {
		// A gate is judged again during the apply, and would fail only after the deletions.
		workdir = workdir.With(gate.MaxSeverityVariable + "=" + reviewed.MaxSeverity)
	}
	// A saved plan holds its variables, but for these two cases.
	if r.spec.Module.HasEphemeralVariables || r.spec.Module.EvaluatesEarly {
		flags = slices.Concat(r.variables(), flags)
	}
	if r.spec.Module.EvaluatesEarly && takesVariablesFromEnv.MatchString(r.version) {
		workdir = workdir.With(flags.AsEnvironment()...)
		flags = slices.DeleteFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "-var") })
	}

	files := cli.ApplyFiles{Plan: string(file), Log: r.slot.ApplyLog(), Rescue: r.rescueFiles()}
	r.noteRescueFiles()
	hasStarted := false
	transcript, err := r.spec.CLI.Apply(ctx, workdir, files, flags, func(event cli.Event) {
		hasStarted = hasStarted || event.Type == cli.ApplyStart
		r.follow(event)
		r.log(event.Text())
	})
	if err != nil {
		return err
	}
	if c := r.run.claims[r.spec.ID]; c != nil {
		c.unattended = transcript.MayStillRun
	}
	if !transcript.MayStillRun && transcript.RescuedState == "" {
		_ = os.Remove(r.rescueNote())
	}
	r.log(transcript.Stderr)
	switch {
	case transcript.Succeeded() && transcript.Exit.Code == 0:
		return nil
	case transcript.IsStalePlan():
		return outdated("The saved plan is stale: the state or the provider versions changed after it was made, " +
			"perhaps by an apply that did not finish.")
	}
	failure := r.failure(ctx, "apply", transcript.Exit, transcript.Diagnostics)
	if hasStarted {
		failure.Advice = "It had started on its changes, so the root may be applied in part: " +
			"plan again to see what is left."
	}
	return cmp.Or(r.reportUnsavedState(transcript), error(failure))
}

// takesVariablesFromEnv matches the versions that need variables to apply a saved plan, and reject them as flags.
var takesVariablesFromEnv = regexp.MustCompile(`^OpenTofu v1\.([6-9]|10)\.`)

// initIfNeeded runs init if that is known to be needed.
func (r *Runner) initIfNeeded(ctx context.Context) error {
	if r.initialised {
		return nil
	}
	if err := r.restoreLocalState(); err != nil || !r.needsInit() {
		return err
	}
	return r.init(ctx)
}

func (r *Runner) needsInit() bool {
	switch {
	case r.initIsDue:
		return true
	case !r.adopted && r.initFlags().IsOn("-upgrade"):
		return true
	case r.spec.OwnsDataDir && regularfile.PathExists(r.spec.Workdir.DataPath()):
		stamp, _ := regularfile.Read(r.stampFile())
		return string(stamp) != r.stamp()
	}
	return !regularfile.PathExists(r.spec.Workdir.DataPath()) && r.hasUseForInit()
}

// hasUseForInit reports whether init has anything to do. Under dev_overrides it would look for the providers in vain.
func (r *Runner) hasUseForInit() bool {
	return r.spec.Module.HasDependencies && (r.spec.Module.Backend != "" || !r.spec.CLI.HasDevOverrides(r.spec.Workdir))
}

func (r *Runner) initFlags() cli.Flags {
	// A mistake in these has stopped the run before any root started.
	flags, _ := cli.EnvFlags(r.spec.Workdir, "init")
	return flags
}

// stamp identifies the backend settings that init is given. Terraform does not notice when they change.
func (r *Runner) stamp() string {
	return digest.Of(r.spec.BackendSettings)
}

func (r *Runner) stampFile() string {
	return r.spec.Workdir.DataPath("tfassert-init")
}

func (r *Runner) init(ctx context.Context) error {
	r.observer.Phase("init")
	r.initialised = true
	if r.spec.OwnsDataDir {
		if err := r.forgetBackend(); err != nil {
			return fmt.Errorf("its data directory cannot be prepared: %w", err)
		}
	}
	args := append([]string{"init", "-input=false", "-no-color"}, r.variables()...)
	for _, name := range slices.Sorted(maps.Keys(r.spec.BackendConfig)) {
		args = append(args, fmt.Sprintf("-backend-config=%s=%s", name, r.spec.BackendConfig[name]))
	}

	if err := r.markLocalState(); err != nil {
		return err
	}
	out, err := r.runInit(ctx, r.spec.Workdir, args)
	workspaceMayBeNew := r.spec.Workspace != "" && r.spec.Module.Backend != "cloud"
	if err == nil && out.Failed() && workspaceMayBeNew {
		// Init rejects a workspace that does not exist yet, although the backend makes one when it is first used.
		again, againErr := r.runInit(ctx, r.spec.Workdir.With("TF_WORKSPACE=default"), args)
		if againErr == nil && !again.Failed() {
			out = again
		}
	}
	if err := cmp.Or(r.restoreLocalState(), err); err != nil {
		return err
	}
	if out.Failed() || strings.Contains(out.Stdout, "Warning") {
		r.log(out.Stdout)
	}
	r.log(out.Stderr)
	if out.Failed() || ctx.Err() != nil {
		failure := r.failure(ctx, "init", out.Exit, nil)
		isNewBackend := r.spec.Module.Backend != "" && !regularfile.PathExists(r.spec.Workdir.BackendRecord())
		if ctx.Err() == nil && isNewBackend && r.hasLocalState() {
			failure.Advice = fmt.Sprintf("It has a backend and also a local state, %s, which tfassert never moves. "+
				"If the backend is new, run %s init -migrate-state in %s yourself.",
				backend.DefaultFile, r.spec.CLI.Name(), r.spec.Path)
		}
		return failure
	}
	if r.spec.OwnsDataDir {
		return private.WriteFile(r.stampFile(), []byte(r.stamp()))
	}
	return nil
}

// forgetBackend keeps init from copying a state to the place that new settings name. It does what -reconfigure
// does, which a cloud block rejects.
func (r *Runner) forgetBackend() error {
	return cmp.Or(
		os.RemoveAll(r.stampFile()),
		os.RemoveAll(r.spec.Workdir.BackendRecord()),
		private.MakeDir(filepath.Dir(r.spec.Workdir.DataPath())),
	)
}

func (r *Runner) runInit(ctx context.Context, workdir cli.Workdir, args []string) (cli.Output, error) {
	allows := func(locked []lockfile.Provider) bool {
		tree, err := r.spec.Source()
		return err == nil && tree.AllowsVersions(locked)
	}
	return r.run.init(ctx, cli.InitRequest{CLI: r.spec.CLI, Workdir: workdir, Args: args, AllowsVersions: allows})
}

// backendRecord returns what the last init has noted of the root's backend.
func (r *Runner) backendRecord() backend.Record {
	return backend.ReadRecord(r.spec.Workdir.BackendRecord(), r.spec.Module.Backend)
}

// stateDigest identifies the state that the initialised root uses.
func (r *Runner) stateDigest() string {
	config := backend.Config{
		Type: r.spec.Module.Backend, Settings: r.backendRecord().Settings(),
		Workspace: r.EffectiveWorkspace(), Getenv: r.spec.Workdir.Getenv,
	}
	return config.Digest()
}

// firstStateDigest is [Runner.stateDigest] in the first form that manifests have held.
func (r *Runner) firstStateDigest() string {
	return r.backendRecord().FirstDigest(r.EffectiveWorkspace())
}

// A first init moves terraform.tfstate to the backend, and empties it. It does so even if a local backend names that
// very file in another way, such as "./terraform.tfstate", which leaves the state only in the backup.

// localStateMark is there from before such an init until the state is safe, so that it outlasts a kill.
func (r *Runner) localStateMark() string {
	return r.spec.Workdir.DataPath("tfassert-had-state")
}

func (r *Runner) hasLocalState() bool {
	info, err := os.Stat(r.spec.Workdir.Path(backend.DefaultFile))
	return err == nil && info.Size() > 0
}

// markLocalState is called before an init.
func (r *Runner) markLocalState() error {
	if r.spec.Module.Backend != "local" || !r.hasLocalState() {
		return nil
	}
	return private.WriteFile(r.localStateMark(), nil)
}

// restoreLocalState puts back a state that our init has emptied, in this run or in one that was killed.
func (r *Runner) restoreLocalState() error {
	if !regularfile.PathExists(r.localStateMark()) {
		return nil
	}
	file := r.spec.Workdir.Path(backend.DefaultFile)
	record := backend.ReadRecord(r.spec.Workdir.BackendRecord(), "local")
	local := backend.Config{Settings: record.Settings(), Workspace: "default"}
	if !r.hasLocalState() && sameFile(file, r.spec.Workdir.Path(local.Identity().LocalFile())) {
		state, err := regularfile.Read(file + ".backup")
		if err == nil {
			err = os.WriteFile(file, state, 0o600)
		}
		if err != nil {
			return fmt.Errorf("init has emptied %s, and it could not be restored (%w). "+
				"Copy %[1]s.backup over it before the next plan", file, err)
		}
	}
	return os.Remove(r.localStateMark())
}

// Keep saves what another job needs to carry on from this root's plan, and returns where that plan was made.
func (r *Runner) Keep() (store.Binding, error) {
	binding := r.binding()
	binding.Terraform, binding.Installed = r.version, r.installedDigest(r.stateDigest())
	// A plan whose commit git cannot name is still bound to its .tf files.
	head, err := r.head()
	if err != nil {
		r.log(fmt.Sprintf("This plan is bound to its files, but to no commit: %v", err))
	}
	binding.Commit, binding.Tree = head.ID, head.Tree

	// Without its lock file, a fresh checkout may install other versions than those that made the plan.
	locks, err := regularfile.Read(r.spec.Workdir.Path(lockfile.Name))
	if errors.Is(err, os.ErrNotExist) {
		return binding, nil
	}
	return binding, errors.Join(err, r.slot.SaveLocks(locks))
}

func (r *Runner) binding() store.Binding {
	// A folder that cannot be read has the empty digest, which no plan has.
	files, _ := config.Digest(r.spec.Workdir.Dir)
	return store.Binding{
		Dir:       r.spec.Workdir.Dir,
		Files:     files,
		Workspace: r.EffectiveWorkspace(),
		Backend:   digest.Of(r.spec.BackendConfig),
	}
}

// Adopt prepares this checkout to carry on from the one that planned. It returns [Outdated] if the record
// was made for another root, commit or program.
func (r *Runner) Adopt(ctx context.Context, record *store.Record) error {
	planned, now := record.Binding, r.binding()
	isPortable := func(path string) bool { return !filepath.IsAbs(filepath.FromSlash(path)) }
	switch {
	case record.Path != r.spec.Path && isPortable(record.Path) && isPortable(r.spec.Path):
		return outdated("It was planned in %s, but is now in %s.", record.Path, r.spec.Path)
	case planned.Dir != now.Dir && planned.Files != now.Files:
		return outdated("It was planned in another folder, with other .tf files. Both steps need the same commit.")
	case planned.Backend != now.Backend:
		return outdated("Its backend_config changed after it was planned.")
	case planned.Workspace == now.Workspace:
	case r.spec.Workdir.SelectedWorkspace(r.spec.OwnsDataDir) != "":
		return outdated("It was planned in the workspace %s, but %s is selected.", planned.Workspace, now.Workspace)
	default:
		// A fresh checkout does not remember "workspace select".
		r.spec.Workdir = r.spec.Workdir.With("TF_WORKSPACE=" + planned.Workspace)
	}
	if err := r.requireCommit(planned); err != nil {
		return err
	}
	if err := r.requireVersion(ctx, planned.Terraform); err != nil {
		return err
	}
	// An apply gets one attempt, so Terraform cannot be left to ask for an init.
	isInstalled := planned.Installed == r.installedDigest(r.stateDigest()) ||
		planned.Installed == r.installedDigest(r.firstStateDigest())
	r.initIsDue = !isInstalled && r.hasUseForInit()
	r.adopted, r.adoptedFirstDigest = true, backend.IsFirstDigest(record.Plan.Inputs.State)
	return r.restoreLockFile()
}

// requireCommit returns [Outdated] if another commit is checked out. An apply reads files that no plan holds, such as
// a function's archive.
func (r *Runner) requireCommit(planned store.Binding) error {
	if planned.Tree == "" {
		return nil
	}
	head, err := r.head()
	switch {
	case err != nil:
		return fmt.Errorf("it was planned at commit %.12s, and git cannot tell whether this is the same: %w",
			planned.Commit, err)
	case head.Tree != "" && head.Tree != planned.Tree:
		return outdated("It was planned at commit %.12s, but %.12s is checked out. Both steps need the same commit.",
			planned.Commit, head.ID)
	}
	return nil
}

// head returns the zero value for a root outside git.
func (r *Runner) head() (git.Commit, error) {
	top := git.NearestTop(r.spec.Workdir.Dir)
	if top == "" {
		return git.Commit{}, nil
	}
	return r.run.commits.Try(top, func() (git.Commit, error) { return git.Head(top) })
}

func (r *Runner) requireVersion(ctx context.Context, planned string) (err error) {
	if r.version = r.spec.CLI.KnownVersion; r.version == planned {
		return nil
	}
	// A version manager chooses by the folder, so roots that were planned with different versions ask apart.
	r.version, err = r.run.versions.Try([2]string{r.spec.CLI.Path, planned}, func() (string, error) {
		return r.spec.CLI.Version(context.WithoutCancel(ctx), r.spec.Workdir)
	})
	if err == nil && r.version != planned {
		return outdated("It was planned with %s, but this is %s. Both steps need the same one.", planned, r.version)
	}
	return err
}

func (r *Runner) restoreLockFile() error {
	r.run.lockFiles.Lock()
	defer r.run.lockFiles.Unlock()
	file := r.spec.Workdir.Path(lockfile.Name)
	locks, err := r.slot.Locks()
	if errors.Is(err, os.ErrNotExist) || regularfile.PathExists(file) {
		return nil
	}
	if err != nil {
		return err
	}
	return private.WriteFile(file, locks)
}

// Inputs identifies the state and the code of an initialised root. Equal changes do not make two plans equal:
// they do not show what a value that is "known after apply" is computed from.
func (r *Runner) Inputs() store.Inputs {
	state := r.stateDigest()
	if r.adoptedFirstDigest {
		state = r.firstStateDigest()
	}
	return store.Inputs{State: state, Modules: config.InstalledDigests(r.spec.Workdir.Dir, r.spec.Workdir.DataDir())}
}

type installedModule struct{ Key, Source, Version, Dir string }

func (r *Runner) installedModules() []installedModule {
	var installed struct{ Modules []installedModule }
	// A root that calls no module has no such file.
	content, _ := regularfile.Read(r.spec.Workdir.DataPath("modules", "modules.json"))
	_ = json.Unmarshal(content, &installed)
	return installed.Modules
}

// installedDigest identifies the backend, modules and providers that init has left in the data directory.
func (r *Runner) installedDigest(state string) string {
	// Each provider is a folder HOST/NAMESPACE/TYPE/VERSION/PLATFORM, or a link to one in a cache that may be gone.
	providers, _ := fs.Glob(os.DirFS(r.spec.Workdir.DataPath()), "providers/*/*/*/*/*/*")
	modules := map[string]installedModule{}
	for _, module := range r.installedModules() {
		if regularfile.PathExists(r.spec.Workdir.Path(module.Dir)) {
			modules[module.Key] = module
		}
	}
	return digest.Of(providers, modules, fmt.Sprint(regularfile.PathExists(r.spec.Workdir.BackendRecord())), state)
}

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
			"With the root's variables set, in " + r.spec.Path + ", run\n" + r.pushEncrypted(name)
	default:
		steps = "In " + r.spec.Path + ", run\n" + r.commandLine("state", "push", name) + "\n"
	}
	return fmt.Sprintf("An apply could not save its state, and left the only copy in %s. "+
		"It holds secrets and git may not ignore it, so do not commit it. %s"+
		"Once that has worked, delete the file, and plan again", r.shown(file), steps)
}

// pushEncrypted has OpenTofu decrypt the file, by making it the state of a local backend for a moment.
func (r *Runner) pushEncrypted(file string) string {
	const (
		dataDir   = ".terraform/rescue"
		override  = "rescue_override.tf.json"
		decrypted = dataDir + "/clear.tfstate"
	)
	path, _ := json.Marshal(file, jsontext.AllowInvalidUTF8(true))
	rescue := func(args ...string) string {
		return "TF_WORKSPACE=default TF_CLI_ARGS_init= " + r.commandLineWith(dataDir, "default", args...)
	}
	return strings.Join([]string{
		"printf %s " + quote(`{"terraform":{"backend":{"local":{"path":`+string(path)+`}}}}`) + " > " + override,
		rescue("init", "-reconfigure"),
		rescue("state", "pull") + " > " + decrypted,
		"rm " + override,
		r.commandLine("state", "push", decrypted) + " && rm -r " + dataDir,
	}, "\n") + "\n"
}

// EffectiveWorkspace returns the workspace that commands run in.
func (r *Runner) EffectiveWorkspace() string {
	return cmp.Or(r.spec.Workdir.SelectedWorkspace(r.spec.OwnsDataDir), "default")
}

// variables returns the plan's variables, for a command that needs only a few of them.
// A file that only the planning job had is left out.
func (r *Runner) variables() cli.Flags {
	// A mistake in these has stopped the run before any root started.
	fromEnv, _ := cli.EnvFlags(r.spec.Workdir, "plan")
	all := slices.Concat(fromEnv.Variables(), r.spec.VarFiles, r.run.PlanFlags.Variables())
	return slices.DeleteFunc(all, func(flag string) bool {
		file, isFile := strings.CutPrefix(flag, "-var-file=")
		return isFile && !regularfile.PathExists(r.spec.Workdir.Path(file))
	})
}

// follow passes the progress of resources on to the observer.
func (r *Runner) follow(event cli.Event) {
	address := event.Hook.Resource.Address
	switch event.Type {
	case cli.ApplyStart:
		doing := map[string]string{
			"create": "creating", "read": "reading", "update": "updating", "replace": "replacing", "delete": "deleting",
		}
		if action, isText := event.Hook.Action.(string); isText && doing[action] != "" {
			r.observer.ResourceStarted(address, doing[action])
		}
	case cli.RefreshStart:
		r.observer.ResourceStarted(address, "refreshing")
	case cli.ApplyComplete, cli.ApplyErrored, cli.RefreshComplete:
		r.observer.ResourceEnded(address)
	}
}

func (r *Runner) log(text string) {
	if text != "" {
		_, _ = io.WriteString(r.observer, strings.TrimSuffix(text, "\n")+"\n")
	}
}

// shown returns the path of a file as a message gives it: from the current directory, if it is below that or the root.
func (r *Runner) shown(file string) string {
	current, _ := os.Getwd()
	if relative, err := filepath.Rel(r.spec.Workdir.Dir, file); err == nil && filepath.IsLocal(relative) {
		file = filepath.Join(r.spec.Path, relative)
	} else if relative, err := filepath.Rel(current, file); err == nil && filepath.IsLocal(relative) {
		file = relative
	}
	return filepath.ToSlash(file)
}

func (r *Runner) failure(ctx context.Context, command string, exit process.Exit, diagnostics cli.Diagnostics) *Failure {
	ending := cli.Ending(exit)
	if ctx.Err() != nil {
		ending = "was interrupted"
	} else if exit == (process.Exit{}) {
		ending = "failed" // A wrapper has hidden its exit code.
	}
	failure := &Failure{Ending: r.spec.CLI.Name() + " " + command + " " + ending, Errors: diagnostics.Errors()}
	if lock, held := diagnostics.HeldLock(); held {
		lock.UnlockCommand = r.commandLine("-chdir="+r.spec.Path, "force-unlock", lock.ID)
		failure.Lock = &lock
	}
	return failure
}

// commandLine returns what a user types into a POSIX shell to run Terraform on this root's state.
func (r *Runner) commandLine(args ...string) string {
	dataDir := ""
	if r.spec.OwnsDataDir {
		dataDir = r.spec.Workdir.DataDir()
	}
	return r.commandLineWith(dataDir, r.EffectiveWorkspace(), args...)
}

func (r *Runner) commandLineWith(dataDir, workspace string, args ...string) string {
	var words []string
	if dataDir != "" {
		words = append(words, "TF_DATA_DIR="+quote(dataDir))
	}
	if workspace != "default" {
		words = append(words, "TF_WORKSPACE="+quote(workspace))
	}
	words = append(words, quote(r.spec.CLI.Name()))
	for _, arg := range args {
		words = append(words, quote(arg))
	}
	return strings.Join(words, " ")
}
