package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	File    string     `xml:"file,attr,omitempty"`
	Line    int        `xml:"line,attr,omitempty"`
	Time    string     `xml:"time,attr,omitempty"`
	Failure *junitNote `xml:"failure"`
	Skipped *junitNote `xml:"skipped"`
	Output  string     `xml:"system-out,omitempty"`
}

// junitNote holds its text twice, because Azure Pipelines shows the attribute and GitLab the content.
type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func note(text string) *junitNote {
	return &junitNote{Message: text, Text: text}
}

// writeJUnit writes a failed test if and only if the result did not pass.
func writeJUnit(w io.Writer, r *result.Result) error {
	report := junitReport{Name: "tfassert " + r.Command}
	report.add("rules", ruleCases(r))
	report.add("roots", rootCases(r))
	last := junitCase{Class: "tfassert", Name: r.Command, Output: summaryText(r)}
	if !r.Passed() {
		counts, conclusion := verdict(r)
		last.Failure = note(counts + " " + conclusion)
	}
	report.add("verdict", []junitCase{last})

	content, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+logtext.Disarm(string(content), characterReference)+"\n")
	}
	return err
}

func characterReference(r rune) string {
	return fmt.Sprintf("&#x%X;", r)
}

func (j *junitReport) add(name string, cases []junitCase) {
	if len(cases) == 0 {
		return
	}
	suite := junitSuite{Name: name, Cases: cases}
	seen := make(map[[2]string]int, len(cases))
	for i, c := range cases {
		suite.count(c)
		j.count(c)
		// GitLab keeps only the first of the tests that share a name.
		key := [2]string{c.Class, c.Name}
		if seen[key]++; seen[key] > 1 {
			cases[i].Name += fmt.Sprintf(" (%d)", seen[key])
		}
	}
	j.Suites = append(j.Suites, suite)
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	if c.Failure != nil {
		n.Failures++
	}
	if c.Skipped != nil {
		n.Skipped++
	}
}

// ruleCases has a test for each new finding, and a passed one for each rule that has none.
func ruleCases(r *result.Result) []junitCase {
	cases := make([]junitCase, 0, len(r.Findings)+len(r.Rules))
	found := map[string]bool{}
	for _, f := range worstFirst(r) {
		found[f.Rule] = true
		place := codePosition(r, f)
		c := junitCase{Class: f.Rule, Name: cmp.Or(f.Address, f.Rule), File: place.file, Line: place.line}
		if from := rootOrPlan(r, f); from != "" {
			c.Name = from + ": " + c.Name
		}
		switch {
		case f.Stops(r.FailOn.Warning):
			c.Failure = note(fullExplanation(f))
		case f.Status == result.Waived:
			c.Skipped = note(explanation(f))
		default:
			c.Output = "Warning: " + fullExplanation(f)
		}
		cases = append(cases, c)
	}
	for _, rule := range r.Rules {
		if !found[rule.Rule] {
			output := "Matched " + count(rule.Matches, "resource") + "."
			cases = append(cases, junitCase{Class: rule.Rule, Name: rule.Rule, Output: output})
		}
	}
	return cases
}

func rootCases(r *result.Result) []junitCase {
	var cases []junitCase
	for _, root := range worstRootsFirst(r) {
		c := junitCase{Class: "root", Name: root.Name, Time: strconv.FormatFloat(root.Seconds.Total(), 'f', 3, 64)}
		switch text := cmp.Or(rootMessage(root), headline(root)); {
		case r.Stops(root):
			c.Failure = note(text)
		case root.Status == result.Waiting:
			c.Skipped = note(text)
		default:
			c.Output = text
		}
		cases = append(cases, c)
	}
	return cases
}
