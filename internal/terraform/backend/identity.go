// Package backend tells where a Terraform state is kept, so that two backend blocks, or a backend block and a
// terraform_remote_state, can be compared.
//
// A [Config] holds a backend's type and [Settings]. [Config.Identity] keeps only what locates the state, with the
// backend's defaults and environment variables filled in. Credentials, users, retries and locks say how a state is
// reached, and never count. The order of roots, their selection, the guard against a shared state and the digest in a
// manifest all rest on that one function. Nothing here contacts a backend.
package backend

import "strings"

// unknown stands for text that cannot be evaluated. No setting can hold it, and whatever is made from it holds it too.
const unknown = "\x00"

func isKnown(text string) bool {
	return !strings.Contains(text, unknown)
}

// Identity says where one state is. Any part may be unknown, so use [Identity.Compare] and not ==.
type Identity struct {
	backend string
	// realm is a part of a service that shares no names with the other parts, such as an AWS partition.
	// It is empty if the server decides.
	realm string
	// server is empty for a vendor's own service. Unlike a realm, a server can have several names.
	server string
	// container is a bucket or its like, and key is the state's name in it.
	container, key string
	// spelling holds what most servers ignore, but some may not. Two states that differ only in it may be one.
	spelling string
}

// Answer says whether two identities are of one state.
type Answer int

// The zero value is CannotTell, which a caller must never take for the answer that lets it go on.
const (
	CannotTell Answer = iota
	Same
	Different
)

// Compare returns Different if any part is known to differ, and Same if every part is known to agree.
func (id Identity) Compare(other Identity) Answer {
	answer := Same
	if id.spelling != other.spelling {
		answer = CannotTell
	}
	realms := [2]string{id.realm, other.realm}
	if (id.realm == "") != (other.realm == "") {
		realms[0] = unknown
	}
	for _, pair := range [][2]string{
		{id.key, other.key}, {id.container, other.container},
		{id.backend, other.backend}, {id.server, other.server}, realms,
	} {
		if !isKnown(pair[0]) || !isKnown(pair[1]) {
			answer = CannotTell
		} else if pair[0] != pair[1] {
			return Different
		}
	}
	return answer
}

// IsNamed reports whether the backend, the bucket or its like, and the key are known. The server need not be.
func (id Identity) IsNamed() bool {
	return id.backend != "" && isKnown(id.backend) && isKnown(id.container) && isKnown(id.key)
}

// Name joins those three parts, or is "" unless all are known. Two identities with different names are [Different],
// so it serves as an index.
func (id Identity) Name() string {
	if !id.IsNamed() {
		return ""
	}
	return id.backend + unknown + id.container + unknown + id.key
}

// Key returns the state's name in its bucket, or "" if that is unknown. It too serves as an index.
func (id Identity) Key() string {
	if !isKnown(id.key) {
		return ""
	}
	return id.key
}

// OnAnyServer returns the identity with an unknown server, for a caller that must allow for two names of one server.
func (id Identity) OnAnyServer() Identity {
	// A file has no server, that of http is part of the key, and HCP Terraform goes by one hostname.
	if !id.isLocal() && id.backend != "http" && id.backend != "remote" {
		id.server = unknown
	}
	// The job that plans a root may name its cloud in a variable that this one lacks.
	if id.backend == "azurerm" {
		id.realm = unknown
	}
	return id
}

// LocalFile returns the file of a local state, or "" if the state is not known to be one.
func (id Identity) LocalFile() string {
	if !id.isLocal() {
		return ""
	}
	return id.Key()
}

// WithLocalFile returns the identity that a local state has once it is in another file.
func (id Identity) WithLocalFile(file string) Identity {
	id.key = file
	return id
}

func (id Identity) isLocal() bool {
	return id.backend == "local"
}
