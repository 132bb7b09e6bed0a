package roots

import (
	"slices"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

type rootOutput struct {
	root *Root
	name string
}

// secrecies holds the outputs that have been judged. Terraform drops the sensitive mark in a remote state, so an output
// is public only if its owner's files show that.
type secrecies map[rootOutput]secrets.Secrecy

// ofReads judges an output, or for "" all of them, in each state that the selected reads may mean.
func (s secrecies) ofReads(reader *Root, output string, selects func(StateRead) bool) secrets.Secrecy {
	secrecy, found := secrets.Public, false
	for _, read := range reader.Reads {
		if !selects(read) {
			continue
		}
		found = true
		// The files of a root that only may be the owner cannot show an output to be public.
		if !read.isOwnerCertain {
			secrecy = max(secrecy, secrets.Unknown)
		}
		for _, owner := range read.owners {
			if output != "" {
				secrecy = max(secrecy, s.ofOutput(owner, output))
				continue
			}
			for name := range owner.Tree.Module.Outputs {
				secrecy = max(secrecy, s.ofOutput(owner, name))
			}
		}
	}
	if !found {
		return secrets.Unknown
	}
	return secrecy
}

func (s secrecies) ofOutput(owner *Root, name string) secrets.Secrecy {
	key := rootOutput{owner, name}
	if secrecy, isJudged := s[key]; isJudged {
		return secrecy
	}
	// This is the answer while it is being judged, for roots that read one another.
	s[key] = secrets.Unknown
	switch output := owner.Tree.Module.Outputs[name]; {
	case output == nil:
	case output.Sensitive:
		s[key] = secrets.Secret
	case owner.Tree.Module.Problems == nil && s.arePublic(owner, owner.Tree.SecretsInOutput(name)):
		s[key] = secrets.Public
	}
	return s[key]
}

// FreeOfSecrets returns a function that reports whether the root's files show that no secret can reach a resource.
// It is not safe for concurrent use.
func (r *Root) FreeOfSecrets() func(address string) bool {
	judged, isFree := secrecies{}, map[string]bool{}
	installed := sync.OnceValues(func() (*config.Tree, error) { return eval.WithInstalled(r.Tree, r.DataDir()) })
	return func(address string) bool {
		block := addrs.WithoutKeys(address)
		if _, isJudged := isFree[block]; !isJudged && r.Tree != nil {
			tree, err := installed()
			isFree[block] = err == nil &&
				judged.arePublic(r, tree.SecretsInBlock(block)) && judged.arePublic(r, tree.SecretsInProviders(block))
		}
		return isFree[block]
	}
}

// arePublic reports whether all that reaches a value is the public outputs of other states.
func (s secrecies) arePublic(reader *Root, sources config.SecretSources) bool {
	sources.StateOutputs = slices.DeleteFunc(sources.StateOutputs, func(reading config.Reading) bool {
		isOfBlock := func(read StateRead) bool { return addrs.WithoutKeys(read.Address) == reading.Address }
		return s.ofReads(reader, reading.Name, isOfBlock) == secrets.Public
	})
	return sources.IsEmpty()
}
