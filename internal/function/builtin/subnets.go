package builtin

import (
	"errors"
	"net"

	"github.com/apparentlymart/go-cidr/cidr"
	cidrfuncs "github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func cidrHost(args []cty.Value) (cty.Value, error) {
	prefix, err := parsePrefix(args[0])
	if err != nil {
		return cty.NilVal, err
	}
	number, err := integer(args, 1)
	if err != nil {
		return cty.NilVal, err
	}
	host, err := cidr.HostBig(prefix, number)
	if err != nil {
		return cty.NilVal, errors.New("the prefix has no host of that number")
	}
	return cty.StringVal(host.String()), nil
}

func cidrNetmask(args []cty.Value) (cty.Value, error) {
	prefix, err := parsePrefix(args[0])
	if err != nil {
		return cty.NilVal, err
	}
	if prefix.IP.To4() == nil {
		return cty.NilVal, function.NewArgErrorf(0, "only an IPv4 prefix has a netmask")
	}
	return cty.StringVal(net.IP(prefix.Mask).String()), nil
}

func cidrSubnet(args []cty.Value) (cty.Value, error) {
	prefix, err := parsePrefix(args[0])
	if err != nil {
		return cty.NilVal, err
	}
	newBits, err := smallInteger(args, 1)
	if err != nil {
		return cty.NilVal, err
	}
	number, err := integer(args, 2)
	if err != nil {
		return cty.NilVal, err
	}
	// The library shifts the number by any amount that it is given.
	const farOutOfRange = 1 << 16
	if length, bits := prefix.Mask.Size(); newBits > int64(bits-length) || newBits < -farOutOfRange {
		return cty.NilVal, function.NewArgErrorf(1, "the prefix cannot be extended by so many bits")
	}
	subnet, err := cidr.SubnetBig(prefix, int(newBits), number)
	if err != nil {
		return cty.NilVal, function.NewArgErrorf(2, "the new bits are too few for a subnet of that number")
	}
	return cty.StringVal(subnet.String()), nil
}

func cidrSubnetsFunction() function.Function {
	spec := specOf(cty.List(cty.String), cidrSubnets, cty.String)
	spec.VarParam = new(known(cty.Number))
	return function.New(spec)
}

// cidrSubnets leaves the allocation to go-cty-funcs, which differs only in refusing leading zeros.
func cidrSubnets(args []cty.Value) (cty.Value, error) {
	if _, err := parsePrefix(args[0]); err != nil {
		return cty.NilVal, err
	}
	subnets, err := cidrfuncs.Subnets(cty.StringVal(withoutLeadingZeros(args[0].AsString())), args[1:]...)
	if err != nil {
		return cty.NilVal, errors.New("each subnet must add from 1 to 32 bits, and all must fit in the prefix")
	}
	return subnets, nil
}
