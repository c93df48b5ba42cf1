package sensitive_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// printings returns a value as fmt, JSON and slog write it.
func printings(t *testing.T, value any) map[string]string {
	t.Helper()
	printed := map[string]string{}
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d", "%20.30s"} {
		printed[verb] = fmt.Sprintf(verb, value)
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	var textLog, jsonLog strings.Builder
	slog.New(slog.NewTextHandler(&textLog, nil)).Info("set", "value", value)
	slog.New(slog.NewJSONHandler(&jsonLog, nil)).Info("set", "value", value)
	printed["JSON"], printed["text log"], printed["JSON log"] = string(encoded), textLog.String(), jsonLog.String()
	return printed
}

func TestSecretIsMaskedHoweverItIsPrinted(t *testing.T) {
	const text = "hunter2"
	secret := sensitive.Secret(text)
	for way, got := range printings(t, secret) {
		if way != "%x" && !strings.Contains(got, sensitive.Mask) {
			t.Errorf("%s shows no mask: %s", way, got)
		}
	}
	holder := struct{ Exported, unexported sensitive.Value }{secret, secret}
	for _, value := range []any{secret, &secret, holder, &holder, []sensitive.Value{secret}, map[sensitive.Value]any{secret: secret}} {
		for way, got := range printings(t, value) {
			if strings.Contains(got, text) || strings.Contains(got, hex.EncodeToString([]byte(text))) {
				t.Errorf("%s of a %T shows the secret: %s", way, value, got)
			}
		}
	}
	if got := secret.Reveal(); got != text {
		t.Errorf("Reveal returns %q", got)
	}
}

func TestPlainValuePrintsLikeAString(t *testing.T) {
	want := printings(t, "a b")
	for way, got := range printings(t, sensitive.Plain("a b")) {
		if !strings.HasSuffix(way, "log") && got != want[way] {
			t.Errorf("%s gives %s, want %s", way, got, want[way])
		}
	}
}

func TestValuesCompareByTextAndSecrecy(t *testing.T) {
	secret := sensitive.Secret("a")
	if secret != sensitive.Secret("b").WithText("a") || secret == sensitive.Secret("b") || secret == sensitive.Plain("a") {
		t.Error("secrets do not compare by their text")
	}
	if sensitive.Plain("a").WithText("") != (sensitive.Value{}) {
		t.Error("empty plain text is not the zero value")
	}
	if empty := sensitive.Secret(""); !empty.IsSecret() || empty.String() != "" {
		t.Errorf("an empty secret shows %q, and IsSecret is %t", empty, empty.IsSecret())
	}
}

func TestNamesThatLookSecret(t *testing.T) {
	for want, names := range map[bool]string{
		true: `rootpw bindpw dbpass sshKey ssl-key-pem admin-password PASSWD passphrase client_secret token-file credentials
			privateKey apikey license key ssl_key authorized-keys db.pwd psk basic-auth basicAuth salt sim-pin keyData bypass-key`,
		false: `port key-size keystone-url keyboard-layout passthrough bypass proxy-bypass chaos-monkey auth-type author spin basalt
			mapping ssl-cert-pem data`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := sensitive.Classify(name, "x").IsSecret(); got != want {
				t.Errorf("%s: secret is %t, want %t", name, got, want)
			}
		}
	}
}

func TestTextsThatLookSecret(t *testing.T) {
	for text, want := range map[string]bool{
		"Bearer X":                        true,
		"Basic dXNlcjpwdw==":              true,
		"Authorization: Digest X":         true,
		"api_key=X":                       true,
		"https://h/?a=1&accessKey=X":      true,
		"user:X@tcp(db)/x":                true,
		"user:X@/x":                       true,
		"postgres://user:X@db/x":          true,
		"Server=db;Pwd=X":                 true,
		"[db]\npassword = X":              true,
		`{"token": "X"}`:                  true,
		"-----BEGIN RSA PRIVATE KEY-----": true,
		"-----BEGIN CERTIFICATE-----":     false,
		"https://example.com:8443/a@b":    false,
		"mailto:ops@example.com":          false,
		"registry:5000/web@sha256:0a1b":   false,
		"ubuntu@24.04":                    false,
		"Basic configuration":             false,
		"key=value":                       false,
		"":                                false,
	} {
		if got := sensitive.Classify("extra", text).IsSecret(); got != want {
			t.Errorf("%q: secret is %t, want %t", text, got, want)
		}
	}
}

func TestRedactMasksEverySpellingOfASecret(t *testing.T) {
	values := []sensitive.Value{sensitive.Secret("abc"), sensitive.Secret("abc\ndef"), sensitive.Secret(""), sensitive.Plain("80")}
	got := sensitive.Redact("got \"abc\\ndef\", 'abc\\ndef', abc\ndef and abc for port 80", values...)
	if want := "got (secret), '(secret)', (secret) and (secret) for port 80"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONReadsBackWithoutTheSecret(t *testing.T) {
	encoded, err := json.Marshal([]sensitive.Value{sensitive.Plain("80"), sensitive.Secret("hunter2")})
	if err != nil {
		t.Fatal(err)
	}
	var got []sensitive.Value
	if err := json.Unmarshal(encoded, &got); err != nil {
		t.Fatal(err)
	}
	if got[0] != sensitive.Plain("80") || got[1] != sensitive.Secret(sensitive.Mask) {
		t.Errorf("got %q and %q", got[0].Reveal(), got[1].Reveal())
	}
}
