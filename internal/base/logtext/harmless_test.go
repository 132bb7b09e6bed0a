package logtext

import "testing"

func TestHarmless(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"::set-output name=a::b":       ": :set-output name=a::b",
		"a\n \t\u3000::error::b":       "a\n \t\u3000: :error::b",
		"a\r::error::b\r\n":            "a\n: :error::b\n",
		"x ###[error]":                 "x ### [error]",
		`a = "##VSO[task.complete]"`:   `a = "##VSO [task.complete]"`,
		"#\u200b#\u00advso[a.b]":       "#\u200b#\u00advso [a.b]",
		"\x1b[31m::error::\x1b[0m":     ": :error::",
		"section_end:1:a\r\x1b[0K":     "section_end:1:a\n\\u001b[0K",
		"a\x00\u0085\u202eb\xff":       `a\u0000\u0085\u202eb` + "\uFFFD",
		"  # a.b[0]\t= \"::/0\" ## [é": "  # a.b[0]\t= \"::/0\" ## [é",
	} {
		if got := Harmless(text); got != want {
			t.Errorf("Harmless(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestShorten(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{"abc": "abc", "abcd": "abc...", "abé": "ab..."} {
		if got := Shorten(text, 3); got != want {
			t.Errorf("Shorten(%q, 3) = %q, want %q", text, got, want)
		}
	}
}
