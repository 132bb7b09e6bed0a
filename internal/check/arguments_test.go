package check

import (
	"strings"
	"testing"
)

func TestBadArgumentsAreRefusedWithoutBeingQuoted(t *testing.T) {
	t.Parallel()
	decoders := map[string]func(Arguments) []Problem{
		"url":     func(a Arguments) []Problem { _, problems := DecodeHTTP(a); return problems },
		"address": func(a Arguments) []Problem { _, problems := DecodeTCP(a); return problems },
		"command": func(a Arguments) []Problem { _, problems := DecodeCommands(a); return problems },
	}
	const secure, plain, command = `"url": "https://a.test", `, `"url": "http://a.test", `, `"command": ["a"], `
	for members, problem := range map[string]string{
		`"url": "hunter.test/a"`:            "url must be a URL",
		`"url": "ftp://hunter.test"`:        "url must be a URL",
		`"url": "https://a.test/hunter\n"`:  "url must be a URL",
		`"url": "https://:8080/hunter"`:     "url must be a URL",
		`"url": "https://a:hunter/2@a"`:     "url must be a URL",
		`"url": "https://hunter.test:0"`:    "url must have a port",
		`"url": "https://a.test?hunter= 2"`: "urlencode",
		`"address": "hunter.test"`:          "address must be a host and a port",
		`"address": ":80"`:                  "address must be a host and a port",
		`"address": "a.test:65536"`:         "address must be a host and a port",
		`"address": "hunter@a.test:22"`:     "address must be a host and a port",

		secure + `"method": "hunter 2"`:                                  "method must be an HTTP method",
		secure + `"status_codes": []`:                                    "status_codes must hold at least one",
		secure + `"status_codes": [200, 2000]`:                           "status_codes[1] must be at most 599.",
		secure + `"headers": {"A:": "hunter"}`:                           `headers["A:"] must have the name of a header`,
		secure + `"sensitive_headers": {"A": "hunter\nB: c"}`:            `sensitive_headers["A"] must not hold a line break`,
		secure + `"headers": {"a": ""}, "sensitive_headers": {"A": "b"}`: "already set",
		secure + `"ca_cert_pem": "hunter.pem"`:                           "use the function file",
		secure + `"min_certificate_validity": "30d"`:                     `"720h" for 30 days`,
		plain + `"min_certificate_validity": "1h"`:                       "needs a url that starts with",
		command + `"retry": {"attempts": 2, "successes": 3}`:             "retry.successes must not be more than retry.attempts.",
		command + `"retry": {"successes": 3}`:                            "retry must have attempts or timeout.",
		command + `"exit_codes": [0.5]`:                                  "exit_codes[0] must be a whole number.",
		command + `"exit_codes": [4294967296]`:                           "exit_codes[0] must be at most",
		command + `"expect_stderr": "(hunter"`:                           "missing closing )",
		command + `"sensitive_output": "hunter"`:                         "must be true or false",
		command + `"stdin": ["hunter"]`:                                  "stdin must be a string.",
	} {
		value, err := ArgumentFromJSON([]byte("{" + members + "}"))
		if err != nil {
			t.Fatal(members, err)
		}
		problems := decoders[strings.Split(members, `"`)[1]](value.(map[string]any))
		if len(problems) != 1 || !strings.Contains(problems[0].Error(), problem) || strings.Contains(problems[0].Error(), "hunter") {
			t.Errorf("%s: got %v, want %q", members, problems, problem)
		}
	}
}

func TestUnknownArgumentsAreNotRefused(t *testing.T) {
	t.Parallel()
	whole := Arguments{"url": Unknown{}, "address": Unknown{}, "method": Unknown{}, "ca_cert_pem": Unknown{}, "min_certificate_validity": "1h"}
	for _, name := range CommandArguments() {
		whole[name] = Unknown{}
	}
	parts := Arguments{
		"url": Unknown{}, "address": Unknown{}, "command": []any{Unknown{}}, "status_codes": []any{Unknown{}}, "headers": map[string]any{"A": Unknown{}},
		"retry": map[string]any{"attempts": Unknown{}, "successes": Number("2"), "interval": Unknown{}}, "expect_json": []any{Unknown{}},
	}
	for _, arguments := range []Arguments{whole, parts} {
		_, ofCommands := DecodeCommands(arguments)
		_, ofHTTP := DecodeHTTP(arguments)
		_, ofTCP := DecodeTCP(arguments)
		if ofCommands != nil || ofHTTP != nil || ofTCP != nil {
			t.Error(ofCommands, ofHTTP, ofTCP)
		}
	}
}

func TestExpectedJSONKeepsEveryDigit(t *testing.T) {
	t.Parallel()
	const expected = `[9007199254740993,{"a":1e400},null,"1"]`
	value, err := ArgumentFromJSON([]byte(expected))
	d := &decoder{arguments: Arguments{"finite": value, "infinite": []any{Number("+Inf")}}}
	if got := d.get("finite").jsonText(); err != nil || string(got) != expected {
		t.Errorf("got %s and %v", got, err)
	}
	if d.get("infinite").jsonText(); len(d.problems) != 1 {
		t.Errorf("an infinite number gives %v", d.problems)
	}
}
