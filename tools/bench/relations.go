//go:build unix

package main

import (
	"fmt"
	"strings"
)

const bucketsAreBlocked = `
assert "blocked" {
  type          = "aws_s3_bucket"
  condition     = anytrue([for b in used_by(resource, "aws_s3_bucket_public_access_block.bucket") : b.after.block_public_acls])
  error_message = "${resource.address} is not blocked."
}
`

// bucketsAreBlockedInRego builds each set once, as a careful author would. A join in the rule's body would be quadratic,
// and so would sets that are written with "contains".
const bucketsAreBlockedInRego = `package main

blocks := [r |
	some r in input.resource_changes
	r.type == "aws_s3_bucket_public_access_block"
	r.change.after.block_public_acls
]

blocked_ids := {r.change.after.bucket | some r in blocks}

pending_blocks := {r.address |
	some r in blocks
	r.change.after_unknown.bucket
}

blocked_addresses := {reference |
	some c in input.configuration.root_module.resources
	pending_blocks[c.address]
	some reference in c.expressions.bucket.references
}

deny contains sprintf("%s is not blocked.", [r.address]) if {
	some r in input.resource_changes
	r.type == "aws_s3_bucket"
	r.change.after != null
	not blocked_ids[r.change.after.id]
	not blocked_addresses[r.address]
}
`

func relationWorkloads() []workload {
	sides := func(resources int) func(*lab) []side {
		return func(l *lab) []side {
			return besideConftest(relationSide(l, l.size(resources, 200)), bucketsAreBlockedInRego, 10)
		}
	}
	return []workload{
		{"a relation, 2,000 resources", 7, sides(2000)},
		{"a relation, 20,000 resources", 3, sides(20_000)},
	}
}

func relationSide(l *lab, resources int) side {
	return reviewSide(l, syntheticPlan{resources: resources, faultEvery: 25, padding: 50, buckets: true}, bucketsAreBlocked, "text")
}

// bucketOrBlock makes every other pair new, so that only its reference links it. A faulty bucket's block lets ACLs through.
func (p syntheticPlan) bucketOrBlock(i int) syntheticResource {
	pair := i / 2
	isNew, isOpen := pair%2 == 1, pair%p.faultEvery == 0
	r := p.unchanged("aws_s3_bucket", i)
	r.values, r.faulty = p.values(i, "platform"), isOpen
	unknown := `{"id":true,"arn":true}`

	arguments := ""
	if i%2 == 1 {
		r.faulty, unknown = false, `{"id":true,"arn":true,"bucket":true}`
		block := p.unchanged("aws_s3_bucket_public_access_block", i)
		r.address, r.identity = block.address, block.identity
		r.expressions = fmt.Sprintf(`{"bucket":{"references":["aws_s3_bucket.r%[1]d.id","aws_s3_bucket.r%[1]d"]},"block_public_acls":{"constant_value":%t}}`, i-1, !isOpen)
		arguments = fmt.Sprintf(`"block_public_acls":%t,`, !isOpen)
		if !isNew {
			arguments += fmt.Sprintf(`"bucket":"id-%08x",`, i-1)
		}
	}
	rest := r.values[1:]
	if isNew {
		// The values start with the id and the ARN.
		r.action, r.unknown, rest = "create", unknown, strings.SplitN(rest, ",", 3)[2]
	}
	r.values = "{" + arguments + rest
	return r
}
