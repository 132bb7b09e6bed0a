package roots

import (
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

// StateRead is an instance of terraform_remote_state or tfe_outputs.
type StateRead struct {
	eval.RemoteState
	// Owner is the known root whose state it reads. It is nil if there is none, or if that cannot be told.
	Owner *Root

	state backend.Identity
	// owners holds each root that may be meant, and isOwnerCertain is whether one of them is known to be.
	owners         []*Root
	isOwnerCertain bool
}

// MayBeAt compares the read's address with one of Terraform's. Any key will do for one that the source does not tell.
func (r *StateRead) MayBeAt(address string) bool {
	if strings.Contains(r.Address, "[*]") {
		return addrs.WithoutKeys(address) == addrs.WithoutKeys(r.Address)
	}
	return address == r.Address
}

// mayRead reports whether a state may be the one that is read. Unless a root is known to have that one, a state of
// the same name on any server may be, since a server can have several names.
//
// A state has one owner. Once that is found, a root whose own state cannot be told is not it.
func (r *StateRead) mayRead(state backend.Identity) bool {
	if len(r.owners) > 0 && !state.IsNamed() {
		return false
	}
	if r.isOwnerCertain {
		return r.state.Compare(state) != backend.Different
	}
	return r.state.OnAnyServer().Compare(state) != backend.Different
}

// findOwners takes the roots whose states have the name that is read.
func (r *StateRead) findOwners(reader *Root, candidates []*Root) {
	isSame := func(root *Root) bool { return r.state.Compare(root.state) == backend.Same }
	certain := slices.IndexFunc(candidates, isSame)
	r.isOwnerCertain = certain >= 0
	r.owners = filter(candidates, func(root *Root) bool { return r.mayRead(root.state) })
	for _, owner := range r.owners {
		if owner != reader && (certain < 0 || owner == candidates[certain]) {
			r.Owner = owner
		}
	}
}

func readsAnyState(roots []*Root) bool {
	return slices.ContainsFunc(roots, func(root *Root) bool { return root.Reads != nil })
}

// byStateName indexes the roots whose states have known names.
func byStateName(roots []*Root) map[string][]*Root {
	index := map[string][]*Root{}
	for _, root := range roots {
		if name := root.state.Name(); name != "" {
			index[name] = append(index[name], root)
		}
	}
	return index
}
