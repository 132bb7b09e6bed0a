package plan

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
)

// Fingerprint identifies all that a plan would do, so that a later plan can be compared with it.
// It may be stored where the plan's secrets may not.
type Fingerprint struct {
	CompareOptions
	Salt string `json:"salt"`
	// Whole decides whether two plans are the same. It covers secrets, so it is slow to compute, as the hash of a password is.
	Whole string `json:"whole"`
	// Subjects only serves to say what differs. It has a digest for each, or none if the subject holds a secret.
	Subjects map[string]string `json:"subjects"`
}

// CompareOptions say what a plan's JSON does not.
type CompareOptions struct {
	// RefreshOnly is set if recording the drift is what the plan is for.
	RefreshOnly bool `json:"refresh_only,omitempty"`
	// IgnoredVariables are the ephemeral ones.
	IgnoredVariables []string `json:"ignored_variables,omitempty"`
	// AppliedSecrets are the sensitive variables that the changes may be computed from.
	AppliedSecrets []string `json:"applied_secrets,omitempty"`
}

// Fingerprint takes a plan that was read from JSON. Any other gives one from which every plan differs.
func (p *Plan) Fingerprint(options CompareOptions) Fingerprint {
	return p.fingerprint(options, rand.Text())
}

func (p *Plan) fingerprint(options CompareOptions, salt string) Fingerprint {
	f := Fingerprint{CompareOptions: options, Salt: salt, Subjects: map[string]string{}}
	if p.sections == nil {
		return f
	}
	var all []byte
	subjects := p.subjects(options)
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
func (f Fingerprint) Difference(later *Plan) string {
	other := later.fingerprint(f.CompareOptions, f.Salt)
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
