package roots

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

// explorer holds what one command has learnt of a project. It reads files only as they are needed.
type explorer struct {
	project   *project.Project
	catalog   *catalog
	discovery *discovery
	policies  *policies
	preparer  *preparer
	// lacksOtherRoots is set if not every root outside the run could be found.
	lacksOtherRoots bool
}

// newExplorer reads the files that govern dir, which stands for the current directory.
func newExplorer(dir string, sources project.Sources) (*explorer, error) {
	p, err := project.Open(dir, sources)
	if err != nil {
		return nil, err
	}
	e := &explorer{project: p, preparer: &preparer{}}
	if e.catalog, err = newCatalog(p, dir); err != nil {
		return nil, err
	}
	e.discovery = &discovery{project: p, catalog: e.catalog, loader: &e.preparer.loader, excluded: map[string]bool{}}
	e.policies = &policies{project: p, catalog: e.catalog, patterns: &patternMatcher{project: p}}
	return e, nil
}

// top returns the top of the work tree or, outside git, the current directory.
func (e *explorer) top() string {
	return cmp.Or(e.project.WorkTree(e.project.Dir), e.project.Dir)
}

// isInProject reports whether git or a rules file says that the current directory is part of a project.
func (e *explorer) isInProject() bool {
	return e.project.WorkTree(e.project.Base()) != "" || slices.ContainsFunc(e.project.Current, wasRead)
}

// wasRead is false for the entry that stands for the command line where there is no rules file.
func wasRead(file *project.File) bool {
	return file.Paths != nil
}

// addOwners finds the other roots if any of these reads a state. A root that is not in the run says which of its
// outputs are secrets. It can also stand between two that are in the run, or be touched and so touch its readers.
func (e *explorer) addOwners(readers []*Root, invocation Invocation) {
	if e.discovery.start != e.top() && readsAnyState(readers) {
		e.addOtherRoots(invocation)
	}
}

// addOtherRoots makes the rest of the project's roots known and prepares them, but selects none.
func (e *explorer) addOtherRoots(invocation Invocation) {
	top := e.top()
	// A container may start in "/", which is no project to search.
	if filepath.Dir(top) == top {
		e.lacksOtherRoots = true
		return
	}
	prepared := len(e.catalog.all)
	_, err := e.discovery.rootsBelow(top)
	e.preparer.prepare(e.catalog.all[prepared:], invocation)
	// Another team's mistake does not stop this run.
	missing, absentErr := e.discovery.firstAbsentRoot(top)
	e.lacksOtherRoots = err != nil || absentErr != nil || missing != nil
}

// newSelection returns a selection of the roots, with what follows from their rules files.
func (e *explorer) newSelection(roots []*Root, sources project.Sources) *Selection {
	scope := e.scopeOf(roots)
	for _, root := range roots {
		root.RunArguments = e.runArguments(root, sources)
	}
	sources.Paths = portablePaths(e.project, sources.Paths)
	return &Selection{
		Roots:      roots,
		Known:      len(e.catalog.all),
		Preflights: preflightsOf(e.catalog.filesOf(roots)),
		Scope:      scope,
		Record: Record{
			Sources: sources, Files: append([]string{}, scope.RulesFiles...), NamedDigest: e.project.NamedDigest(),
		},
	}
}

// runArguments returns those that select a root alone from the current directory, with the settings that it has now.
func (e *explorer) runArguments(root *Root, sources project.Sources) []string {
	folder := root.Path
	if strings.HasPrefix(folder, "-") || e.catalog.byName[folder] != nil && e.catalog.byName[folder] != root {
		folder = "./" + folder
	}
	arguments := []string{folder}
	if root.IsDeclared() {
		// Only the files in and above the current directory give names to arguments.
		arguments = []string{root.Name}
		mayBeFolder := root.Name != root.Path && project.IsDir(filepath.Join(e.project.Dir, root.Name))
		if mayBeFolder || strings.HasPrefix(root.Name, "-") || !slices.Contains(e.project.Current, root.declaration.File) {
			arguments = []string{folder, "--only=" + root.Name}
		}
	}
	if sources.Isolated {
		arguments = append(arguments, "--isolated")
	}
	if sources.Isolated || root.IsDeclared() && root.declaration.File.Central {
		for _, path := range sources.Paths {
			arguments = append(arguments, "--rules="+path)
		}
	}
	return arguments
}

// waiversForOtherRoots returns the waivers that may have a use in a root outside the run, so that none of them is
// called unused.
func (e *explorer) waiversForOtherRoots(run []*Root) (own policy.Policy) {
	files := e.catalog.filesOf(run)
	if !slices.ContainsFunc(files, func(file *project.File) bool { return file.Waivers != nil }) {
		return own
	}
	others, names := e.rootsOutside(run), Names(run)
	// The plan of a root without a folder says nothing of which other roots there are.
	othersAreUnknown := len(e.catalog.all) == 0
	for _, file := range files {
		governsAll := slices.Contains(e.project.Current, file)
		for _, waiver := range file.Waivers {
			coversOther := slices.ContainsFunc(others, func(other *Root) bool {
				governsOther := governsAll || project.Contains(file.Dir, other.Dir)
				return governsOther && e.policies.selects(waiver.Roots, file, other)
			})
			namesOther := slices.ContainsFunc(waiver.Roots.Patterns, func(pattern hclfile.Pattern) bool {
				return !slices.Contains(names, string(pattern))
			})
			if coversOther || othersAreUnknown && namesOther {
				own.Waivers = append(own.Waivers, waiver)
			}
		}
	}
	return own
}

// rootsOutside returns the known roots that are not in the run. Where roots are neither declared nor discovered,
// any folder with .tf files may be one, unless the run calls it as a module.
func (e *explorer) rootsOutside(run []*Root) []*Root {
	inRun := graph.Set(Names(run))
	others := filter(e.catalog.all, func(root *Root) bool { return !inRun[root.Name] })
	discoversAll := func(file *project.File) bool { return !file.IsLower() && file.Discovery != nil }
	allAreDeclared := slices.ContainsFunc(run, (*Root).IsDeclared) &&
		!slices.ContainsFunc(e.project.Current, discoversAll)
	if allAreDeclared || e.discovery.start == e.project.Base() {
		return others
	}
	called := map[string]bool{}
	for _, root := range run {
		called[root.Dir] = true
		if tree, err := eval.Load(&e.preparer.loader, config.Root{Dir: root.Dir, Product: config.OpenTofu}); err == nil {
			maps.Copy(called, graph.Set(moduleDirs(tree)))
		}
	}
	for _, folder := range e.policies.patterns.spellingsBelow(e.project.Base()) {
		if !called[folder.dir] && !e.catalog.hasRootIn(folder.dir) {
			others = append(others, e.catalog.undeclaredRoot(folder.dir))
		}
	}
	return others
}

// warnOfUndeclaredRoots warns of each folder that a run of a whole project would seem to cover, but does not.
func (e *explorer) warnOfUndeclaredRoots(chosen []*Root, request Request) (findings []result.Finding) {
	warn := func(dir, message string) {
		name := e.catalog.nameOf(dir)
		findings = append(findings, e.policies.warning(policy.UndeclaredRoot, name, name+message))
	}
	if len(request.Arguments) == 0 && e.discovery.start == "" && slices.ContainsFunc(chosen, (*Root).IsDeclared) {
		found, err := e.discovery.search(e.project.Dir)
		if err != nil {
			found.unreadable = []unreadableFolder{{e.project.Dir, err}}
		}
		e.discovery.unreadable = append(e.discovery.unreadable, found.unreadable...)
		for _, dir := range found.withBackends {
			if !slices.ContainsFunc(e.catalog.byDir[dir], hasReasons) {
				warn(dir, " has a backend, but none of this run's root blocks covers it, so it is not planned. "+
					"Declare it, or give --all.")
			}
		}
	}
	for _, folder := range e.discovery.unreadable {
		if !e.catalog.hasRootIn(folder.dir) {
			warn(folder.dir, " cannot be read, so it may be a root that is not planned: "+folder.err.Error()+". "+
				"Mend it, or exclude it in a discover block.")
		}
	}
	return findings
}

// warnOfReaders warns of each root that is to be destroyed, although one that stays depends on it.
func (e *explorer) warnOfReaders(selection *Selection, destroyed []*Root, invocation Invocation) {
	if e.addOtherRoots(invocation); e.lacksOtherRoots {
		selection.Scope.Notes = append(selection.Scope.Notes,
			"Not every root could be checked for whether it reads a state that is destroyed. "+
				"Run tfassert roots --all at the top of the project.")
	}

	isDestroyed := graph.Set(destroyed)
	staying := newReaders(filter(e.catalog.all, func(root *Root) bool { return !isDestroyed[root] }))
	for _, root := range destroyed {
		seen := map[*Root]bool{}
		for _, reader := range staying.take(root) {
			if !seen[reader.root] {
				seen[reader.root] = true
				message := fmt.Sprintf("%s is to be destroyed, but %s, which is not in this run, %s.",
					root.Name, reader.root.Name, reader.reason)
				selection.Findings = append(selection.Findings, e.policies.warning(policy.StillRead, root.Name, message))
			}
		}
	}
}

// preflightsOf returns each preflight once, although two files can include it.
func preflightsOf(files []*project.File) (preflights []project.Preflight) {
	for _, file := range files {
		for _, preflight := range file.Preflights {
			if !slices.ContainsFunc(preflights, func(other project.Preflight) bool {
				return other.File == preflight.File && other.Line == preflight.Line
			}) {
				preflights = append(preflights, preflight)
			}
		}
	}
	return preflights
}
