package addrs_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

func TestKeysAreSpeltAsInTerraform(t *testing.T) {
	t.Parallel()
	for key, want := range map[addrs.Key]string{
		{}: "", addrs.IndexKey(10): "[10]", addrs.AnyKey: "[*]", addrs.NameKey("1"): `["1"]`,
		addrs.NameKey("q\"[0]\n"): `["q\"[0]\n"]`, addrs.NameKey("${x} é"): `["$${x} é"]`,
	} {
		if got := key.String(); got != want || addrs.ParseKey(want) != key {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnAddressSurvivesBeingWritten(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", ".", "[", "]", `"`, `\`, "module.", "${", "%{", "é", " ", "\t", "0", "*"}
	randomKey := func() addrs.Key {
		var name strings.Builder
		for range random.IntN(5) {
			name.WriteString(pieces[random.IntN(len(pieces))])
		}
		return []addrs.Key{{}, addrs.IndexKey(random.IntN(20)), addrs.NameKey(name.String())}[random.IntN(3)]
	}
	for range 5000 {
		resource := addrs.Resource{Mode: []string{addrs.Managed, addrs.Data}[random.IntN(2)], Type: "a_b", Name: "module"}
		address, block := addrs.Address{Block: resource.String(), Key: randomKey()}, resource.String()
		for range random.IntN(3) {
			address.Module, block = append(address.Module, addrs.Call{Name: "m", Key: randomKey()}), "module.m."+block
		}
		text := address.String()
		if got := addrs.Parse(text); !reflect.DeepEqual(got, address) || addrs.ParseResource(got.Block) != resource {
			t.Fatalf("%s is read as %#v", text, got)
		}
		if got := addrs.WithoutKeys(text); got != block {
			t.Fatalf("%s without keys is %s", text, got)
		}
	}
}
