package relay

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// session serves all the providers of a root to one command.
type session struct {
	// dir holds the sockets. Only this user can enter it, since credentials pass through them.
	dir     string
	servers []*server
	// decoy is the process that Terraform takes for the providers, so that it never kills us. It ends with its input.
	decoy      *exec.Cmd
	decoyInput io.Closer
	// workdir is the root's, with the variable that leads Terraform here.
	workdir cli.Workdir
}

// sessionOptions say what a command needs.
type sessionOptions struct {
	find func(cli.Workdir, lockfile.Provider) (installed, error)
	// types returns the names whose schemas are needed, and perhaps other words. Nil stands for all.
	types func() map[string]bool
	// onMiss is called when Terraform turns out to need another.
	onMiss func()
}

// serve returns an error if the root must be left to Terraform.
func (r *Relay) serve(
	ctx context.Context, workdir cli.Workdir, locked []lockfile.Provider, options sessionOptions,
) (_ *session, err error) {
	s := &session{servers: make([]*server, len(locked))}
	if s.dir, err = os.MkdirTemp("", "tfassert"); err != nil {
		return nil, err
	}
	options.types = sync.OnceValue(options.types)
	errs := make([]error, len(locked))
	var starting sync.WaitGroup
	for i, provider := range locked {
		starting.Go(func() {
			launch := launcher{workdir: workdir, socketDir: s.dir}
			if launch.provider, errs[i] = options.find(workdir, provider); errs[i] == nil {
				s.servers[i] = &server{launcher: launch, onMiss: options.onMiss}
				errs[i] = s.servers[i].start(ctx, r, options.types)
			}
		})
	}
	starting.Wait()
	if err := errors.Join(append(errs, s.startDecoy())...); err != nil {
		s.close()
		return nil, err
	}
	endpoints := map[string]cli.Endpoint{}
	for _, server := range s.servers {
		server.endpoint.Pid = s.decoy.Process.Pid
		endpoints[server.launcher.provider.address] = server.endpoint
	}
	s.workdir = workdir.Reattached(endpoints)
	return s, nil
}

func (s *session) startDecoy() (err error) {
	// A Ctrl-C must not end it, or Terraform would give up on its providers without stopping them.
	s.decoy = exec.Command("/bin/sh", "-c", "trap '' INT TERM HUP; read -r _")
	if s.decoyInput, err = s.decoy.StdinPipe(); err != nil {
		return err
	}
	return s.decoy.Start()
}

// close ends every provider, and returns what those that crashed have said.
func (s *session) close() (crashes string) {
	said := make([]string, len(s.servers))
	var closing sync.WaitGroup
	for i, server := range s.servers {
		if server != nil {
			closing.Go(func() { said[i] = server.close() })
		}
	}
	closing.Wait()
	if s.decoy.Process != nil {
		_ = s.decoyInput.Close()
		_ = s.decoy.Wait()
	}
	_ = os.RemoveAll(s.dir)
	return strings.Join(said, "")
}
