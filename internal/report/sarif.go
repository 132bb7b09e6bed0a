package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	projectURL  = "https://github.com/terraformproviderassert/terraform-provider-assert"
)

func writeSARIF(w io.Writer, r *result.Result) error {
	run := sarifRun{Invocations: []sarifInvocation{invocationOf(r)}}
	run.Tool.Driver = sarifDriver{Name: "tfassert", InformationURI: projectURL}
	rules := map[string]int{}
	indexOf := func(name string) int {
		if _, listed := rules[name]; !listed {
			rules[name] = len(rules)
			rule := sarifRule{ID: name, ShortDescription: sarifText(name)}
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, rule)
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
	for i := range r.Findings {
		f := &r.Findings[i]
		found := sarifResultOf(r, f, rootPaths[f.Root])
		found.RuleIndex = indexOf(f.Rule)
		if f.Description != "" {
			run.Tool.Driver.Rules[found.RuleIndex].FullDescription = sarifText(f.Description)
		}
		run.Results = append(run.Results, found)
	}
	return encodeJSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func sarifResultOf(r *result.Result, f *result.Finding, rootPath string) sarifResult {
	message := explanation(f)
	if from := rootOrPlan(r, f); from != "" {
		message = from + ": " + message
	}
	identity := sha256.Sum256(fmt.Appendf(nil, "%q", []string{f.Root, f.Rule, cmp.Or(f.Address, f.Message)}))
	found := sarifResult{
		RuleID: f.Rule, Level: "warning", Message: sarifText(message),
		PartialFingerprints: map[string]string{"tfassertFinding/v1": fmt.Sprintf("%x", identity[:16])},
	}
	switch {
	case f.Status == result.Waived:
		found.Level = "note"
		found.Suppressions = []sarifSuppression{{Kind: "external", Justification: f.Reason}}
	case f.Known:
		found.Level = "note"
		found.Suppressions = []sarifSuppression{{Kind: "external", Justification: "It is in the baseline."}}
	case f.Stops(r.FailOn.Warning):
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
	FullDescription  sarifMessage `json:"fullDescription,omitzero"`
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
	RuleID              string             `json:"ruleId"`
	RuleIndex           int                `json:"ruleIndex"`
	Level               string             `json:"level"`
	Message             sarifMessage       `json:"message"`
	Locations           []sarifLocation    `json:"locations"`
	RelatedLocations    []sarifLocation    `json:"relatedLocations,omitempty"`
	PartialFingerprints map[string]string  `json:"partialFingerprints"`
	Suppressions        []sarifSuppression `json:"suppressions"`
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

type sarifSuppression struct {
	Kind          string `json:"kind"`
	Justification string `json:"justification"`
}
