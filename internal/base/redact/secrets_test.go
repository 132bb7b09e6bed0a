package redact_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
)

func secretsOf(values ...string) *redact.Secrets { return redact.ForOutput(values) }

func TestHideInOutput(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		secrets    []string
		text, want string
	}{
		{[]string{"hunter2", ""}, "a hunter2 b hunter2", "a *** b ***"},
		{[]string{"hunter2\n"}, "hunter2.", "***."},
		{[]string{"abcd", "cdef"}, "-abcdef-", "-***-"},
		{[]string{"7", "ab"}, "7 ab a 17", "*** *** a 1***"},
		{[]string{strings.Repeat("aé", 100)}, "<" + strings.Repeat("aé", 100) + ">", "<***>"},
		{[]string{"aba"}, "ababa", "***"},
		{[]string{"one\ntwo"}, "one\r\ntwo", "***"},
		{[]string{"one\r\ntwo"}, "> two\n> one", "> ***\n> ***"},
		{[]string{"{\n  \"key\": 1\n}"}, `{"ok": true}`, `{"ok": true}`},
		{[]string{`p"é/😀`}, `{"a":"p\"\u00E9\/\ud83d\ude00","b":"\n"}`, `{"a":"***","b":"\n"}`},
		{[]string{"a b&c"}, "?p=a+b%26c /a%20b&c", "?p=*** /***"},
		{[]string{"hunter2"}, "aHVudGVyMg==", "***=="},
		{[]string{"Zebra'Quux99"}, `+ test -n 'Zebra'\''Quux99'`, "+ test -n '***'"},
		{[]string{"Zebra'Quux99"}, `'Zebra'"'"'Quux99' 'Zebra''Quux99'`, "'***' '***'"},
		{[]string{"s3cr&t<KEY>'9"}, "bad s3cr&amp;t&lt;KEY&gt;&#39;9.", "bad ***."},
		{[]string{`pässwörd\"'SECRET`}, `{'p': 'pässwörd\\"\'SECRET'} b'p\xc3\xa4ssw\xc3\xb6rd\\"\'SECRET'`, "{'p': '***'} b'***'"},
		{[]string{"пароль'два"}, `пароль\'два`, "***"},
		{[]string{"hunter2<"}, "hunter2&lt;", "***&lt;"},
		{[]string{"prod-db"}, `prod-eu-db ["prod","db"] prod db`, `prod-eu-db ["prod","db"] prod db`},
		{[]string{"Zebra1Quux9"}, "WmVicmExUXV1eDkK eFplYnJhMVF1dXg5", "***K eF***"},
		{[]string{"ab&<>cd"}, `{"a":"ab&<>cd","b":"ab&<>cd"}`, `{"a":"***","b":"***"}`},
		{[]string{"abc"}, "a\x00b\x00c\x00", "***\x00"},
		{[]string{"hunter2"}, "\x1b[1mhun\x1b[0mter2", "\x1b[1m***"},
		{[]string{"hunter2"}, `hunt \ \u12 \`, `hunt \ \u12 \`},
	} {
		if got := secretsOf(c.secrets...).Hide(c.text, "***"); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.secrets, c.text, got, c.want)
		}
	}
}

func TestNoPartOfASecretSurvives(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	word := func(alphabet string, length int) string {
		letters, text := []rune(alphabet), ""
		for range length {
			text += string(letters[random.IntN(len(letters))])
		}
		return text
	}
	// Only secrets have capitals.
	capital := regexp.MustCompile(`[A-ZÉ]`)
	for range 2000 {
		values := []string{"A" + word("ABÉ\n\"\\<", random.IntN(8)) + "B", word("AB", 1+random.IntN(4))}
		var text strings.Builder
		for range 4 {
			secret := values[random.IntN(2)]
			quoted, _ := json.Marshal(secret)
			text.WriteString(word("xy \n", random.IntN(3)))
			text.WriteString([]string{secret, string(quoted), strings.ReplaceAll(secret, "\n", "\r\n")}[random.IntN(3)])
		}
		cut := strings.ToValidUTF8(values[0][:random.IntN(len(values[0]))], "\uFFFD")
		if got := secretsOf(values...).HideTruncated(text.String()+cut, "***"); capital.MatchString(got) {
			t.Fatalf("%q in %q: got %q", values, text.String()+cut, got)
		}
	}
}

func TestNoLetterOfAnEscapedSecretSurvives(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(7, 8))
	escapes := []func(string) string{
		html.EscapeString, regexp.QuoteMeta, strings.NewReplacer("'", `'\''`).Replace, strings.NewReplacer(`"`, `""`, "$", "`$").Replace,
		func(text string) string { return fmt.Sprintf("%+q", text) },
	}
	for range 2000 {
		letters, secret := []rune("GHJ39é'\"<&\\$ -"), "GH"
		for range random.IntN(10) {
			secret += string(letters[random.IntN(len(letters))])
		}
		secret += "JK"
		text := escapes[random.IntN(len(escapes))](escapes[random.IntN(len(escapes))](secret))
		cut := strings.ToValidUTF8(text[:random.IntN(len(text))], "\uFFFD")
		if got := secretsOf(secret).Hide(text, "***") + secretsOf(secret).HideTruncated(cut, "***"); strings.ContainsAny(got, "GHJK") {
			t.Fatalf("%q in %q and %q: got %q", secret, text, cut, got)
		}
	}
}

func TestAMatchInAReportMustStandOut(t *testing.T) {
	t.Parallel()
	isPublic := func(text string, start, _ int) bool { return strings.HasSuffix(text[:start], "public ") }
	secrets := redact.ForReport(slices.Values([]string{"", "7", "prod", "long-secret"}), isPublic)
	got := secrets.Hide(`7 "7" prod production along-secrets public long-secret bG9uZy1zZWNyZXQ=`, "*")
	if want := `7 * * production a*s public long-secret *=`; got != want {
		t.Errorf("got %q", got)
	}
}

func TestAReportHidesASecretUnderAnyEscapes(t *testing.T) {
	t.Parallel()
	inJSON := func(text string) string {
		encoded, _ := json.Marshal(text)
		return string(encoded)
	}
	values := []string{"GH&JK9", "GHunter&JK9", "GHit's JK", "GHunter&KJ7", strings.Repeat("GH <é> JK'", 20) + "G"}
	secrets := redact.ForReport(slices.Values(values), func(string, int, int) bool { return false })
	for _, secret := range values[1:] {
		for _, text := range []string{
			html.EscapeString(secret), url.QueryEscape(inJSON(secret)), strings.ReplaceAll(secret, "'", "''"),
			strconv.Quote(strings.ReplaceAll(secret, "'", `'\''`)),
		} {
			if got := secrets.Hide(text, "*"); strings.ContainsAny(got, "GHJK") || !secrets.AppearIn(text) {
				t.Errorf("%q: got %q", text, got)
			}
		}
		for shift := range 3 {
			text := base64.RawStdEncoding.EncodeToString([]byte("  "[:shift] + inJSON(secret)))
			if got := secrets.Hide(text, "*"); len(got) > 8 {
				t.Errorf("%q in Base64: got %q", secret, got)
			}
		}
	}
	const innocent = `GHunter JK9 ["GHunter","JK9"] GHunter-JK9 GHunter&amp;JK7`
	if got := secrets.Hide(innocent, "*"); got != innocent || secrets.AppearIn(innocent) {
		t.Errorf("got %q", got)
	}
}
