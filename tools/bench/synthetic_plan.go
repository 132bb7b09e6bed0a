//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
)

// syntheticPlan has the layout of terraform show -json, at about 4 KB for each resource.
// A third of its resources are instances, and most resources are unchanged.
type syntheticPlan struct {
	resources int
	// faultEvery is how seldom an instance lacks its owner, and a database is deleted.
	faultEvery int
	// depth is how many modules enclose the resources.
	depth int
	// padding is the length of one more attribute.
	padding int
	// buckets replaces the resources with pairs of a bucket and its public access block.
	buckets bool
}

type syntheticResource struct {
	address, identity, action, values string
	// unknown and expressions are the JSON of after_unknown, and of the resource's configuration.
	unknown, expressions string
	faulty               bool
}

func (p syntheticPlan) module(depth int) string {
	return strings.TrimSuffix(strings.Repeat("module.part.", depth), ".")
}

func (p syntheticPlan) unchanged(kind string, i int) syntheticResource {
	return syntheticResource{
		address:  strings.TrimPrefix(fmt.Sprintf("%s.%s.r%d", p.module(p.depth), kind, i), "."),
		identity: fmt.Sprintf(`"mode":"managed","type":%q,"name":"r%d"`, kind, i),
		action:   "no-op", unknown: "{}",
		expressions: `{"availability_zone":{"references":["var.zone"]},"tags":{"references":["local.tags"]}}`,
	}
}

// inState returns the members that say which resource this is, everywhere but in the configuration.
func (r syntheticResource) inState() string {
	return fmt.Sprintf(`"address":%q,%s,"provider_name":"registry.terraform.io/hashicorp/aws"`, r.address, r.identity)
}

func (p syntheticPlan) resource(i int) syntheticResource {
	if p.buckets {
		return p.bucketOrBlock(i)
	}
	kind := []string{"aws_instance", "aws_db_instance", "aws_s3_bucket", "aws_instance", "aws_iam_role", "aws_subnet"}[i%6]
	if i == p.resources-1 {
		kind = "aws_cloudtrail"
	}
	r := p.unchanged(kind, i)
	r.faulty = (i/6)%p.faultEvery == 0 && strings.HasSuffix(kind, "_instance")

	owner := "platform"
	switch {
	case r.faulty && kind == "aws_db_instance":
		r.action = "delete"
	case r.faulty:
		owner = ""
	case i%10 == 7:
		r.action = "update"
	}
	r.values = p.values(i, owner)
	return r
}

func (p syntheticPlan) values(i int, owner string) string {
	return fmt.Sprintf(`{"id":"id-%08[1]x","arn":"arn:aws:service:eu-west-1:012345678901:resource/id-%08[1]x","is_multi_region_trail":true,`+
		`"availability_zone":"eu-west-1a","size":%[1]d,"monitoring":false,"key_name":null,"user_data":%[3]q,`+
		`"policy":"{\"Version\":\"2012-10-17\",\"Statement\":[{\"Effect\":\"Allow\",\"Action\":[\"s3:GetObject\"],\"Resource\":\"*\"}]}",`+
		`"security_groups":["sg-%08[1]x","sg-0a1b2c3d"],"timeouts":null,`+
		`"block_device":[{"device_name":"/dev/sda1","encrypted":true,"iops":3000,"volume_size":100,"volume_type":"gp3"}],`+
		`"metadata_options":[{"http_endpoint":"enabled","http_put_response_hop_limit":1,"http_tokens":"required"}],`+
		`"tags":{"Name":"resource-%[1]d","environment":"production","owner":%[2]q}}`, i, owner, strings.Repeat("x", p.padding))
}

// faults lists the addresses that break a rule.
func (p syntheticPlan) faults() []string {
	var addresses []string
	for i := range p.resources {
		if r := p.resource(i); r.faulty {
			addresses = append(addresses, r.address)
		}
	}
	return addresses
}

const sensitiveMask = `{"security_groups":[false,false],"block_device":[{}],"metadata_options":[{}],"tags":{}}`

// save streams the plan, which keeps our own memory small.
func (p syntheticPlan) save(path string) {
	file := must(os.Create(path))
	w := bufio.NewWriter(file)

	fmt.Fprint(w, `{"format_version":"1.2","terraform_version":"1.15.5","planned_values":`)
	p.writeValues(w, func(r syntheticResource) bool { return r.action != "delete" })
	fmt.Fprint(w, `,"resource_changes":`)
	p.writeList(w, func(r syntheticResource) string {
		before, after, module := r.values, r.values, ""
		switch r.action {
		case "create":
			before = "null"
		case "delete":
			after = "null"
		}
		if p.depth > 0 {
			module = fmt.Sprintf(`"module_address":%q,`, p.module(p.depth))
		}
		return fmt.Sprintf(`{%s,%s"change":{"actions":[%q],"before":%s,"after":%s,"after_unknown":%s,"before_sensitive":%s,"after_sensitive":%[7]s}}`,
			r.inState(), module, r.action, before, after, r.unknown, sensitiveMask)
	})
	fmt.Fprint(w, `,"prior_state":{"format_version":"1.0","terraform_version":"1.15.5","values":`)
	p.writeValues(w, func(r syntheticResource) bool { return r.action != "create" })
	fmt.Fprint(w, `},"configuration":{"root_module":{"resources":`)
	p.writeList(w, func(r syntheticResource) string {
		return fmt.Sprintf(`{"address":%q,%s,"provider_config_key":"aws","expressions":%s,"schema_version":0}`, r.address, r.identity, r.expressions)
	})
	fmt.Fprintln(w, `}},"applyable":true,"complete":true,"errored":false}`)

	must(0, w.Flush())
	must(0, file.Close())
}

func (p syntheticPlan) writeValues(w io.Writer, include func(syntheticResource) bool) {
	fmt.Fprint(w, `{"root_module":{`)
	for depth := range p.depth {
		fmt.Fprintf(w, `"child_modules":[{"address":%q,`, p.module(depth+1))
	}
	fmt.Fprint(w, `"resources":`)
	p.writeList(w, func(r syntheticResource) string {
		if !include(r) {
			return ""
		}
		return fmt.Sprintf(`{%s,"schema_version":0,"values":%s,"sensitive_values":%s}`, r.inState(), r.values, sensitiveMask)
	})
	fmt.Fprint(w, strings.Repeat("}]", p.depth), "}}")
}

func (p syntheticPlan) writeList(w io.Writer, element func(syntheticResource) string) {
	separator := "["
	for i := range p.resources {
		if text := element(p.resource(i)); text != "" {
			fmt.Fprint(w, separator, text)
			separator = ","
		}
	}
	fmt.Fprint(w, "]")
}
