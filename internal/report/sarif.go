package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	projectURL  = "https://github.com/terraformproviderassert/terraform-provider-assert"

	// GitHub rejects a file past any of these.
	maxResults, maxTags, maxDescription = 25_000, 20, 1000
)

func writeSARIF(w io.Writer, r *result.Result) error {
	run := sarifRun{Invocations: []sarifInvocation{invocationOf(r)}}
	run.Tool.Driver = sarifDriver{Name: "tfassert", InformationURI: projectURL}
	rules := map[string]int{}
	indexOf := func(name string) int {
		if _, listed := rules[name]; !listed {
			rules[name] = len(rules)
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRuleOf(&result.Finding{Rule: name}))
		}
		return rules[name]
	}
	for _, rule := range r.Rules {
		indexOf(rule.Rule)
	}
	rootPaths := make(map[string]string, len(r.Roots))
	for _, root := range r.Roots {
		rootPaths[root.Name] = root.Path
	}
	// GitHub ignores suppressions, and would open an alert for a finding that is waived or known.
	open := slices.DeleteFunc(worstFirst(r), func(f *result.Finding) bool { return f.Status == result.Waived })
	if len(open) > maxResults {
		note := sarifText("Left out for lack of room: " + count(len(open)-maxResults, "finding") + ".")
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, sarifNotification{"warning", note})
	}
	for _, f := range open[:min(len(open), maxResults)] {
		found := sarifResultOf(r, f, rootPaths[f.Root])
		found.RuleIndex = indexOf(f.Rule)
		run.Tool.Driver.Rules[found.RuleIndex] = sarifRuleOf(f)
		run.Results = append(run.Results, found)
	}
	return encodeJSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

// sarifRuleOf describes the rule of a finding. GitHub requires all three texts.
func sarifRuleOf(f *result.Finding) sarifRule {
	description := cmp.Or(f.Description, "The rule "+f.Rule+".")
	rule := sarifRule{
		ID: f.Rule, ShortDescription: sarifText(f.Rule), HelpURI: f.URL,
		FullDescription: sarifText(logtext.Shorten(description, maxDescription)),
		Help:            sarifText(strings.TrimSpace(description + "\n" + f.URL)),
	}
	tags := slices.Compact(slices.Sorted(slices.Values(f.Labels)))
	rule.Properties.Tags = tags[:min(len(tags), maxTags)]
	return rule
}

func sarifResultOf(r *result.Result, f *result.Finding, rootPath string) sarifResult {
	message := explanation(f)
	if from := rootOrPlan(r, f); from != "" {
		message = from + ": " + message
	}
	identity := sha256.Sum256(fmt.Appendf(nil, "%q", []string{f.Root, f.Rule, cmp.Or(f.Address, f.Message)}))
	fingerprint := fmt.Sprintf("%x", identity[:16])
	found := sarifResult{
		RuleID: f.Rule, Level: "warning", Message: sarifText(message),
		// GitHub reads only the second. Its own is a hash of the line, which all instances of a block share.
		PartialFingerprints: map[string]string{"tfassertFinding/v1": fingerprint, "primaryLocationLineHash": fingerprint},
	}
	if f.Stops(r.FailOn.Warning) {
		found.Level = "error"
	}

	place := codePosition(r, f)
	if place.file == "" {
		// GitHub refuses a whole report for one result that has no file.
		place = position{file: cmp.Or(rootPath, f.Plan, ".")}.inRepository(r)
	}
	location := sarifLocationOf(place)
	if f.Address != "" {
		location.LogicalLocations = []sarifLogicalLocation{{FullyQualifiedName: f.Address, Kind: "resource"}}
	}
	found.Locations = []sarifLocation{location}
	if rule := rulePosition(f).inRepository(r); rule.file != "" && rule != place {
		related := sarifLocationOf(rule)
		related.Message = sarifText("The rule.")
		found.RelatedLocations = []sarifLocation{related}
	}
	return found
}

// invocationOf holds everything but the findings. It did not succeed if a root was not reviewed to the end,
// since no results would otherwise read as no problems.
func invocationOf(r *result.Result) sarifInvocation {
	invocation := sarifInvocation{ExecutionSuccessful: true}
	notify := func(level, text string) {
		notification := sarifNotification{Level: level, Message: sarifText(text)}
		invocation.Notifications = append(invocation.Notifications, notification)
	}
	for _, root := range r.Roots {
		if root.Status.Stopped() && root.Status != result.Blocked {
			invocation.ExecutionSuccessful = false
		}
	}
	for _, c := range causes(r) {
		level := "warning"
		if c.status.Stopped() {
			level = "error"
		}
		notify(level, c.title()+": "+c.message)
	}
	notify("note", summaryText(r))
	return invocation
}

func sarifLocationOf(p position) sarifLocation {
	var location sarifLocation
	file := filepath.ToSlash(p.file)
	if filepath.IsAbs(p.file) {
		location.Physical.Artifact.URI = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}).String()
	} else {
		location.Physical.Artifact.URI = (&url.URL{Path: file}).String()
		location.Physical.Artifact.BaseID = "%SRCROOT%"
	}
	location.Physical.Region.StartLine = p.line
	return location
}

// sarifText escapes what a viewer would take for a placeholder, {0}, or a link, [text](target).
func sarifText(text string) sarifMessage {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifMessage{Text: strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")}
}

// These are the parts of SARIF 2.1.0 that we write, under the standard's names.

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
}

type sarifDriver struct {
	Name           string      `json:"name"`
	InformationURI string      `json:"informationUri"`
	Rules          []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string       `json:"id"`
	ShortDescription sarifMessage `json:"shortDescription"`
	FullDescription  sarifMessage `json:"fullDescription"`
	Help             sarifMessage `json:"help"`
	HelpURI          string       `json:"helpUri,omitempty"`
	Properties       struct {
		Tags []string `json:"tags,omitempty"`
	} `json:"properties,omitzero"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

type sarifInvocation struct {
	ExecutionSuccessful bool                `json:"executionSuccessful"`
	Notifications       []sarifNotification `json:"toolExecutionNotifications"`
}

type sarifNotification struct {
	Level   string       `json:"level"`
	Message sarifMessage `json:"message"`
}

type sarifResult struct {
	RuleID              string            `json:"ruleId"`
	RuleIndex           int               `json:"ruleIndex"`
	Level               string            `json:"level"`
	Message             sarifMessage      `json:"message"`
	Locations           []sarifLocation   `json:"locations"`
	RelatedLocations    []sarifLocation   `json:"relatedLocations,omitempty"`
	PartialFingerprints map[string]string `json:"partialFingerprints"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI    string `json:"uri"`
			BaseID string `json:"uriBaseId,omitempty"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region,omitzero"`
	} `json:"physicalLocation"`
	LogicalLocations []sarifLogicalLocation `json:"logicalLocations,omitempty"`
	Message          sarifMessage           `json:"message,omitzero"`
}

type sarifLogicalLocation struct {
	FullyQualifiedName string `json:"fullyQualifiedName"`
	Kind               string `json:"kind"`
}
