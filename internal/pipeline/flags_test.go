package pipeline

import (
	"strings"
	"testing"
)

func TestTheReportNamesAFlagThatChangesWhatAPlanMeans(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"", "-refresh=false", "-refresh-only", "-destroy"} {
		p := newFakeProject(t)
		p.add(plans(creation)).Workdir.Env = []string{"TF_CLI_ARGS_plan=" + flag}
		p.selection.Destroy, p.selection.RefreshOnly = flag == "-destroy", flag == "-refresh-only"
		for _, command := range []string{"plan", "apply"} {
			if notes := strings.Join(p.run(command).Notes, " "); !strings.Contains(notes, flag) || flag == "" && notes != "" {
				t.Errorf("%s with %q: %q", command, flag, notes)
			}
		}
	}
}
