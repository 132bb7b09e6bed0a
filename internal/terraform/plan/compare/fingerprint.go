// Package compare tells whether a later plan does the same as one that was reviewed, of which only a [Fingerprint] is
// kept.
//
// Two plans are the same only if everything in them is, except what this package leaves out on purpose. So a field that
// a later Terraform adds makes them differ. Terraform writes equal values as equal bytes, so values are compared
// undecoded: decoding could lose a difference.
package compare

import (
	"cmp"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Options holds what the comparison needs and a plan's JSON does not say.
type Options struct {
	// RefreshOnly is set if recording the drift is what the plan is for.
	RefreshOnly bool `json:"refresh_only,omitzero"`
	// IgnoredVariables are the ephemeral ones.
	IgnoredVariables []string `json:"ignored_variables,omitempty"`
	// AppliedSecrets are the sensitive variables that the changes may be computed from.
	AppliedSecrets []string `json:"applied_secrets,omitempty"`
	// DataReads is what the source says that the changes read, as [DataReads] gives it. It is nil if that is not known.
	DataReads map[string][][]string `json:"data_reads,omitzero"`
}

// Fingerprint identifies all that a plan would do, so that a later plan can be compared with it.
// It may be stored where the plan's secrets may not.
type Fingerprint struct {
	Options
	Salt string `json:"salt"`
	// Whole decides whether two plans are the same. It covers secrets, so it is salted and slow, like the hash of
	// a password. Otherwise a stored fingerprint would let anyone try guesses at a secret.
	Whole string `json:"whole"`
	// Subjects only serves to say what differs. It has a digest for each, or none if the subject holds a secret.
	Subjects map[string]string `json:"subjects"`
}

// Take returns the fingerprint of a plan. Unless the plan was read from JSON, every plan differs from it.
func Take(p *plan.Plan, options Options) Fingerprint {
	return takeWithSalt(p, options, rand.Text())
}

func takeWithSalt(p *plan.Plan, options Options, salt string) Fingerprint {
	f := Fingerprint{Options: options, Salt: salt, Subjects: map[string]string{}}
	if p.Sections() == nil {
		return f
	}
	var all []byte
	subjects := subjectsOf(p, options)
	for _, name := range slices.Sorted(maps.Keys(subjects)) {
		digest, isSecret := subjects[name].digest(), subjects[name].isSecret
		all = fmt.Appendf(all, "%q %s\n", name, digest)
		const enoughToTellApart = 16
		if f.Subjects[name] = digest[:enoughToTellApart]; isSecret {
			f.Subjects[name] = ""
		}
	}
	const rounds = 100_000
	whole, err := pbkdf2.Key(sha256.New, string(all), []byte(salt), rounds, sha256.Size)
	if err == nil {
		f.Whole = hex.EncodeToString(whole)
	}
	return f
}

// Difference returns "" if a later plan does the same as the one that was reviewed.
// Otherwise it returns a clause that says what differs, without any value.
func (f Fingerprint) Difference(later *plan.Plan) string {
	other := takeWithSalt(later, f.Options, f.Salt)
	switch {
	case f.Whole == "" || other.Whole == "":
		return "it cannot be compared with the reviewed plan"
	case f.Whole == other.Whole:
		return ""
	}
	var differing, secret []string
	names := slices.AppendSeq(slices.Collect(maps.Keys(f.Subjects)), maps.Keys(other.Subjects))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		reviewed, wasReviewed := f.Subjects[name]
		planned, isPlanned := other.Subjects[name]
		if wasReviewed == isPlanned && (reviewed == "" || planned == "") {
			secret = append(secret, name)
		} else if reviewed != planned || wasReviewed != isPlanned {
			differing = append(differing, name)
		}
	}
	// A resource that gains or loses a change also leaves or joins the rest.
	if len(differing) > 1 {
		differing = slices.DeleteFunc(differing, func(name string) bool { return name == leftAlone })
	}
	const mostNamed = 3
	if differing != nil {
		return "it differs from the reviewed plan in " + logtext.List(differing, "and", mostNamed)
	}
	return "it differs from the reviewed plan in " + cmp.Or(logtext.List(secret, "or", mostNamed), "a sensitive value")
}
