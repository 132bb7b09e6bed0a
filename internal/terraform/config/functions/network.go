package functions

import (
	"errors"
	"math/big"
	"net"
	"strings"

	"github.com/apparentlymart/go-cidr/cidr"
	ctycidr "github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// withoutLeadingZeros reads 010.0.0.0 as decimal, as Terraform does. Go refuses it.
func withoutLeadingZeros(address string) string {
	octets := strings.Split(address, ".")
	for i, octet := range octets {
		for len(octets) == 4 && len(octet) > 1 && octet[0] == '0' && octet[1] != '/' && octet[1] != ':' {
			octet = octet[1:]
		}
		octets[i] = octet
	}
	return strings.Join(octets, ".")
}

func parseNetwork(prefix string) (*net.IPNet, error) {
	_, network, err := net.ParseCIDR(withoutLeadingZeros(prefix))
	return network, err
}

// overNetwork makes a function of a prefix and whole numbers. Those of go-cty-funcs cannot count through IPv6.
func overNetwork(numbers []string, impl func(*net.IPNet, []*big.Int) (string, error)) function.Function {
	params := []function.Parameter{{Name: "prefix", Type: cty.String}}
	for _, name := range numbers {
		params = append(params, function.Parameter{Name: name, Type: cty.Number})
	}
	return function.New(&function.Spec{
		Params:       params,
		Type:         function.StaticReturnType(cty.String),
		RefineResult: notNull,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			network, err := parseNetwork(args[0].AsString())
			if err != nil {
				return cty.NilVal, err
			}
			var whole []*big.Int
			for i, arg := range args[1:] {
				number, accuracy := arg.AsBigFloat().Int(nil)
				if accuracy != big.Exact {
					return cty.NilVal, function.NewArgErrorf(i+1, "must be a whole number")
				}
				whole = append(whole, number)
			}
			text, err := impl(network, whole)
			return cty.StringVal(text), err
		},
	})
}

func cidrHost(network *net.IPNet, numbers []*big.Int) (string, error) {
	host, err := cidr.HostBig(network, numbers[0])
	return host.String(), err
}

func cidrSubnet(network *net.IPNet, numbers []*big.Int) (string, error) {
	if numbers[0].BitLen() > 8 {
		return "", errors.New("newbits is more than an address has")
	}
	subnet, err := cidr.SubnetBig(network, int(numbers[0].Int64()), numbers[1])
	return subnet.String(), err
}

func cidrNetmask(network *net.IPNet, _ []*big.Int) (string, error) {
	if network.IP.To4() == nil {
		return "", errors.New("only an IPv4 prefix has a netmask")
	}
	return net.IP(network.Mask).String(), nil
}

func cidrSubnets() function.Function {
	return function.New(&function.Spec{
		Params:       ctycidr.SubnetsFunc.Params(),
		VarParam:     ctycidr.SubnetsFunc.VarParam(),
		Type:         function.StaticReturnType(cty.List(cty.String)),
		RefineResult: notNull,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return ctycidr.Subnets(cty.StringVal(withoutLeadingZeros(args[0].AsString())), args[1:]...)
		},
	})
}

// cidrContains is OpenTofu's function: whether a prefix holds an address, or all of another prefix.
func cidrContains(outer, inner string) (bool, error) {
	network, err := parseNetwork(outer)
	if err != nil {
		return false, err
	}
	first := net.ParseIP(withoutLeadingZeros(inner))
	last := first
	if first == nil {
		part, err := parseNetwork(inner)
		if err != nil {
			return false, err
		}
		first, last = cidr.AddressRange(part)
	}
	if (network.IP.To4() == nil) != (first.To4() == nil) {
		return false, errors.New("one argument is IPv4 and the other is IPv6")
	}
	return network.Contains(first) && network.Contains(last), nil
}
