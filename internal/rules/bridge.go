// Package rules keeps the names that have moved to package policy and the packages below it.
package rules

import (
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/baseline"
)

//revive:disable:exported

type (
	Policy       = policy.Policy
	Rule         = policy.Rule
	Waiver       = policy.Waiver
	Declarations = policy.Declarations
	RootSelector = policy.RootSelector
	Facts        = review.Facts
	Links        = review.Links
	Evaluation   = review.Evaluation
	Baseline     = baseline.Baseline
	BaselineUse  = baseline.Use
	Baselines    = baseline.Uses
)

const (
	UndeclaredRoot = policy.UndeclaredRoot
	RemovedRoot    = policy.RemovedRoot
	StillRead      = policy.StillRead
	ThatFunction   = policy.ThatFunction
)

var (
	BlockTypes    = policy.BlockTypes
	Decode        = policy.Decode
	BuiltInRules  = policy.BuiltInRules
	RequireType   = policy.RequireType
	ForbidDestroy = policy.ForbidDestroy
	Review        = review.Review
	Evaluate      = review.Evaluate
	FactOf        = review.FactOf
	RequiredParts = review.RequiredParts
	NotReviewed   = review.NotReviewed
	NotSelected   = review.NotSelected
	ReadBaseline  = baseline.Read
)
