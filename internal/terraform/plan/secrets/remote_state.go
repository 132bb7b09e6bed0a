package secrets

import (
	"bytes"
	"net/netip"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// terraform_remote_state drops the marks of the outputs that it reads, so Terraform prints them in the plan.
// What it has read therefore counts as secret, unless the files of the state's owner show that it is not.

const remoteStateType = "terraform_remote_state"

// Secrecy is what is known of an output in another state. A greater one hides more.
type Secrecy int

// Degrees of secrecy.
const (
	// Public is an output that is not sensitive, and that nothing secret can reach.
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
	// IsFreeOfSecrets reports whether the configuration shows that no secret can reach a resource.
	IsFreeOfSecrets func(address string) bool
	// Source returns the configuration that was planned.
	Source func() (*config.Tree, error)
	// Inherited holds the secrets that other states have in their outputs until their pending plans are applied.
	// The files of those roots may already show the outputs to be public.
	Inherited []cty.Value
}

// collect adds what the instances of terraform_remote_state have read, for this plan and for the last apply.
// It returns the values of the outputs that are public today.
func (o Origin) collect(c *collection, resources []Resource) (public publicOutputs) {
	c.addValues(o.Inherited)
	configs := map[string]rawjson.Value{}
	for _, r := range resources {
		if r.Type == remoteStateType {
			before, after := r.Change.Before.Member("outputs"), r.Change.After.Member("outputs")
			public.former = append(public.former, o.collectOutputs(c, r.Address, before, Public)...)
			public.present = append(public.present, o.collectOutputs(c, r.Address, after, Public)...)
			configs[r.Address] = r.Change.After.Member("config")
		}
	}

	text, _ := planfile.Read(o.File, (*planfile.File).PreviousState)
	if !bytes.Contains(text, []byte(remoteStateType)) {
		return public
	}
	// What could be read of a state still has secrets to hide.
	previous, _ := text.Decode()
	for _, object := range previous.Objects {
		if object.Resource.Type != remoteStateType {
			continue
		}
		// A state has the value of an attribute without a fixed type beside that type.
		settings, least := object.Attributes.Member("config").Member("value"), Public
		if !settings.Cty(nil, nil).RawEquals(configs[object.Address].Cty(nil, nil)) {
			least = Unknown // It read another state then.
		}
		outputs := object.Attributes.Member("outputs").Member("value")
		public.former = append(public.former, o.collectOutputs(c, object.Address, outputs, least)...)
	}
	return public
}

// collectOutputs adds the outputs that are not public, and returns the others.
func (o Origin) collectOutputs(
	c *collection, reader string, outputs rawjson.Value, least Secrecy,
) (public []rawjson.Value) {
	for name, value := range outputs.Members() {
		secrecy := Unknown
		if o.Secrecy != nil {
			secrecy = max(least, o.Secrecy(reader, string(name)))
		}
		if secrecy == Public && !slices.ContainsFunc(o.Inherited, value.Cty(nil, nil).RawEquals) {
			public = append(public, value)
			continue
		}
		block := addrs.WithoutKeys(reader)
		for text := range textsIn(value, rawjson.Everything) {
			if secrecy == Secret || !isIdentifier(text) {
				c.addTraced(text)
				c.hiddenOutputs[config.Reading{Address: block, Name: string(name)}] = true
				c.hiddenOutputs[config.Reading{Address: block}] = true
			}
		}
		c.addMaps(value.Cty(nil, nil), secrecy)
	}
	return public
}

// addMaps notes the maps in an output whose keys are to be hidden with their values, and reports whether it has any
// such value. The search for text leaves out a key that looks like the name of an attribute.
func (c *collection) addMaps(value cty.Value, secrecy Secrecy) (isHidden bool) {
	if value.IsNull() || !value.CanIterateElements() {
		return secrecy == Secret || value.Type() != cty.String || !isIdentifier(value.AsString())
	}
	for _, element := range value.Elements() {
		isHidden = c.addMaps(element, secrecy) || isHidden
	}
	if isHidden && value.Type().IsObjectType() {
		c.maps[keysOf(value)], c.maps[value.GoString()] = true, true
		for key := range value.AsValueMap() {
			if secrecy == Secret {
				c.keys[key] = true
			}
		}
	}
	return isHidden
}

// cloudIdentifier matches the ids, ARNs and regions of the large clouds, which give no access to anything.
var cloudIdentifier = regexp.MustCompile(`^(` +
	`(vpc|subnet|sg|sgr|rtb|igw|eigw|nat|eni|eipalloc|acl|pl|pcx|vpce|vgw|cgw|tgw|tgw-attach|tgw-rtb` +
	`|ami|i|lt|vol|snap|fs|fsap)-([0-9a-f]{8}|[0-9a-f]{17})` +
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
