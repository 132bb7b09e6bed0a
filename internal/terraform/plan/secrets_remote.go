package plan

import (
	"bytes"
	"net/netip"
	"regexp"
)

// terraform_remote_state drops the marks of the outputs that it reads, so Terraform prints them in the plan.
// What it has read is therefore a secret unless it is known to be none.

const remoteStateType = "terraform_remote_state"

// Secrecy is what is known of an output in another state. A greater one hides more.
type Secrecy int

// Degrees of secrecy.
const (
	// Public is an output that is not sensitive, and is computed from nothing that has lost its mark.
	Public Secrecy = iota
	// Unknown hides all but what has the form of a cloud's identifier or of a network address.
	Unknown
	// Secret hides all.
	Secret
)

// Origin is what a plan's JSON does not say of the states that it has read. Its zero value knows nothing.
type Origin struct {
	// File is the saved plan. It has what was read for the last apply, which resources hold until they are updated.
	File string
	// Secrecy judges an output that an instance of terraform_remote_state has read.
	Secrecy func(reader, output string) Secrecy
}

func (p *Plan) collectRemoteSecrets(set *secretSet) {
	add := func(reader string, outputs raw, least Secrecy) {
		for name, value := range outputs.members() {
			secrecy := Unknown
			if p.Origin.Secrecy != nil {
				secrecy = max(least, p.Origin.Secrecy(reader, string(name)))
			}
			set.addRemote(value, secrecy)
		}
	}
	configs := map[string]raw{}
	for _, r := range p.Resources {
		if r.Type == remoteStateType {
			add(r.Address, r.before.member("outputs"), Public)
			add(r.Address, r.after.member("outputs"), Public)
			configs[r.Address] = r.after.member("config")
		}
	}

	var previous savedState
	if content, _ := readSavedEntry(p.Origin.File, "tfstate-prev"); !bytes.Contains(content, []byte(remoteStateType)) || !raw(content).decode(&previous) {
		return
	}
	for _, block := range previous.Resources {
		if block.Type != remoteStateType {
			continue
		}
		for _, instance := range block.Instances {
			entry := stateJSON{Address: "data." + block.Type + "." + block.Name, Index: instance.Key}
			reader, least := entry.fullAddress(block.Module), Public
			// A state has the value of an attribute without a fixed type beside that type.
			config := instance.Attributes.member("config").member("value")
			if !decodeValue(config, nil, nil).RawEquals(decodeValue(configs[reader], nil, nil)) {
				least = Unknown // It read another state then.
			}
			add(reader, instance.Attributes.member("outputs").member("value"), least)
		}
	}
}

func (s *secretSet) addRemote(value raw, secrecy Secrecy) {
	if secrecy == Public {
		return
	}
	for text := range textsIn(value) {
		if secrecy == Secret || !isIdentifier(text) {
			s.values[text] = true
		}
	}
}

// cloudIdentifier matches what names a thing and opens none.
var cloudIdentifier = regexp.MustCompile(`^(` +
	`(vpc|subnet|sg|sgr|rtb|igw|eigw|nat|eni|eipalloc|acl|pl|pcx|vpce|vgw|cgw|tgw|tgw-attach|tgw-rtb|ami|i|lt|vol|snap|fs|fsap)-([0-9a-f]{8}|[0-9a-f]{17})` +
	`|arn:aws[a-z-]*:[a-z0-9-]+:[a-z0-9-]*:(\d{12}|aws)?:[\w+=,.@/:*-]+` +
	`|(us|eu|ap|ca|sa|me|af|il|mx|cn)(-gov)?-[a-z]+-\d[a-z]?` +
	`|/subscriptions/[0-9a-f-]{36}(/[\w.()-]+)*` +
	`|(https://www\.googleapis\.com/compute/v1/)?projects/[a-z0-9-]+(/[\w.-]+)+` +
	`)$`)

func isIdentifier(text string) bool {
	_, notAddress := netip.ParseAddr(text)
	_, notNetwork := netip.ParsePrefix(text)
	return notAddress == nil || notNetwork == nil || cloudIdentifier.MatchString(text)
}
