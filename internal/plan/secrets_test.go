package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/plan"
)

const (
	secretID  = "9m4e2mr0ui3e8a215n4g"
	secretURI = "secret:" + secretID
	dbSecret  = "secrets: {db: {content: {key: v}}}\n"
)

// liveSecret describes a model's one secret, which is named db.
func liveSecret(fields string) string {
	return "secrets: [{id: " + secretID + ", name: db, " + fields + "}]\n"
}

// usesSecret describes application a, with a value for its option of type secret.
func usesSecret(value string) string {
	return a(fmt.Sprintf("options: {users: %q}", value))
}

func TestSecretsAreMadeAndGranted(t *testing.T) {
	settled := usesSecret(secretURI) + liveSecret("content: {key: v}, granted: [a]")
	byName := usesSecret("secret:db")
	const two = "applications: {a: {charm: a, options: {users: 'secret:db'}}, b: {charm: b, options: {users: 'secret:mq'}}}\n" +
		"secrets: {db: {content: {key: v}}, mq: {content: {key: v}}}"
	check(t, deploy, []decision{
		{name: "a new application", bundle: dbSecret + byName, want: "create-secret; deploy a users=secret:db; grant-secret a"},
		{name: "a live application", model: a(""), bundle: dbSecret + byName, want: "create-secret; grant-secret a; configure a users=secret:db"},
		{name: "one grant for two options", model: a("") + liveSecret(""), bundle: a("options: {users: 'secret:db', tls: '" + secretURI + "'}"),
			want: "grant-secret a; configure a tls=" + secretURI + " users=secret:db"},
		{name: "unchanged", model: settled, bundle: dbSecret + byName},
		{name: "a URI with a line end", model: settled, bundle: usesSecret(secretURI + "\n")},
		{name: "other content", model: settled, bundle: "secrets: {db: {content: {key: w}}}\n" + byName, want: "update-secret a"},
		{name: "other content for another deployment's", bundle: "secrets: {db: {content: {key: w}}}\n" + a(""),
			model:    a("") + liveSecret("content: {key: v}, made-by: theirs") + "record: {deployments: {theirs: {name: theirs, secrets: [db]}}}",
			problems: []string{`error secret db, which belongs to deployment "theirs"`}},
		{name: "other content for a new reader, in an ordered upgrade", model: settled, options: plan.Options{Order: [][]string{{"a"}}},
			bundle:   "secrets: {db: {content: {key: w}}}\napplications: {a: {charm: a}, b: {charm: b, options: {users: 'secret:db'}}}",
			problems: []string{"error --except b"}},
		{name: "no checksum", model: a("") + liveSecret(""), bundle: dbSecret + a(""), want: "update-secret", problems: []string{"note not checked"}},
		{name: "no content is no change", model: settled, bundle: "secrets: {db: }\n" + byName},
		{name: "an empty value", model: settled, bundle: usesSecret(""), want: "configure a users="},
		{name: "a name that was set as it is", model: byName, bundle: dbSecret + byName, want: "create-secret; grant-secret a; configure a users=secret:db"},
		{name: "only those of the scope", bundle: two, options: plan.Options{Scope: plan.Scope{Only: []string{"a"}}},
			want: "create-secret; deploy a users=secret:db; grant-secret a"},
		{name: "a string stays text", model: a("") + liveSecret("content: {key: v}"), bundle: dbSecret + a("options: {motd: 'secret:db'}"),
			want: "configure a motd=secret:db", problems: []string{"warning is not of type secret"}},
		{name: "a secret of another model", model: a(""), bundle: usesSecret("secret://6ba7b810-9dad-11d1-80b4-00c04fd430c8/" + secretID),
			want: "configure a users=secret://6ba7b810-9dad-11d1-80b4-00c04fd430c8/" + secretID, problems: []string{"note in another model"}},
		{name: "a charm's own secret", model: a("") + "secrets: [{id: " + secretID + ", owner: a}]", bundle: usesSecret(secretURI), want: "configure a users=" + secretURI},
	})
}

func TestSecretThatCannotBeHadFailsFirst(t *testing.T) {
	check(t, deploy, []decision{
		{name: "a bare ID", model: liveSecret(""), bundle: usesSecret(secretID), problems: []string{"error (write " + secretURI}},
		{name: "a bare name", bundle: dbSecret + usesSecret("db"), problems: []string{"error (write secret:db)"}},
		{name: "the password itself", bundle: usesSecret("hunter2"), problems: []string{`error a secret's URI (put "secret:" before the name`}},
		{name: "a URI that has gone", bundle: usesSecret(secretURI), problems: []string{"error which the model does not have"}},
		{name: "a misspelt name", model: liveSecret(""), bundle: usesSecret("secret:dbb"), problems: []string{"error not in the bundle or the model"}},
		{name: "no content and no secret", bundle: "secrets: {db: }\n" + usesSecret("secret:db"), problems: []string{`error the model has no secret "db"`}},
		{name: "another charm's secret", model: "secrets: [{id: " + secretID + ", owner: b}]", bundle: usesSecret(secretURI),
			problems: []string{"error it belongs to application b"}},
	})
}

func TestPasswordStaysMaskedWhenItsOptionBecomesASecret(t *testing.T) {
	p := deploy(t, decision{model: usesSecret("hunter2"), bundle: dbSecret + usesSecret("secret:db")}.input(t))
	if shown := fmt.Sprint(p.Changes); !strings.Contains(shown, "users") || strings.Contains(shown, "hunter2") {
		t.Errorf("got %s, want the option with its old value masked", shown)
	}
}

func TestOnlyOwnUnusedSecretsArePruned(t *testing.T) {
	const recorded = "record: {deployments: {shop: {applications: [a], secrets: [db]}}}\n"
	own := recorded + liveSecret("made-by: shop, granted: [a]")
	prune := plan.Options{Name: "shop", Prune: true}
	check(t, deploy, []decision{
		{name: "dropped", model: own + a(""), bundle: a(""), options: prune, want: "remove secret db"},
		{name: "made by hand", model: recorded + liveSecret("") + a(""), bundle: a(""), options: prune},
		{name: "made by another deployment", model: recorded + liveSecret("made-by: blog") + a(""), bundle: a(""), options: prune},
		{name: "its option is reset", model: own + usesSecret(secretURI), bundle: a("options: {users: null}"), options: prune,
			want: "configure a users=; remove secret db"},
		{name: "its option is left", model: own + usesSecret(secretURI), bundle: a(""), options: prune,
			want: "leave unstated a option users", problems: []string{"warning still in use by a"}},
		{name: "its option still names it", model: own + usesSecret(secretURI), bundle: usesSecret("secret:db"), options: prune,
			problems: []string{"warning still in use by a"}},
		{name: "not in a partial run", model: own + a(""), bundle: a(""), options: plan.Options{Name: "shop", Prune: true, Scope: plan.Scope{Only: []string{"a"}}}},
	})
}

func TestSecretsGoWithTheirLastReader(t *testing.T) {
	const (
		live = "applications: {a: {}, b: {}}\n"
		both = "applications: {a: {charm: a, options: {users: 'secret:db'}}, b: {charm: b}}\n"
	)
	only := func(name string) plan.Options {
		return plan.Options{Name: "shop", Scope: plan.Scope{Only: []string{name}}}
	}
	check(t, remove, []decision{
		{name: "with its only user", model: live + liveSecret("made-by: shop, granted: [a]"), bundle: dbSecret + both, options: only("a"),
			want: "remove application a; remove secret db"},
		{name: "not with another application", model: live + liveSecret("made-by: shop"), bundle: dbSecret + both, options: only("b"), want: "remove application b"},
		{name: "not while another may read it", model: live + liveSecret("made-by: shop, granted: [a, b]"), bundle: dbSecret + both, options: only("a"),
			want: "remove application a", problems: []string{"warning still in use by b"}},
		{name: "of a bundle with no name", model: liveSecret("made-by: ''"), bundle: dbSecret + both, want: "remove secret db"},
		{name: "not by another such bundle", model: liveSecret("made-by: ''"), bundle: "secrets: {db: }\n" + both, problems: []string{"note did not create"}},
	})
}

func TestSecretWaitsForAReaderThatIsDyingAlready(t *testing.T) {
	d := decision{model: a("") + "dying: [a]\n" + liveSecret("made-by: '', granted: [a]"), bundle: dbSecret + usesSecret("secret:db")}
	changes := remove(t, d.input(t)).Changes
	if len(changes) != 3 {
		t.Fatalf("got %v, want a wait, a fresh check and the removal", changes)
	}
	wait, check, removal := changes[0], changes[1], changes[2]
	if got := fmt.Sprint(wait.Action.(plan.Await).Gone); got != "[application a]" {
		t.Errorf("the wait is for %s, want the application", got)
	}
	if check.Action.Kind() != plan.KindRecheck || !slices.Contains(check.After, wait.ID) || !slices.Contains(removal.After, check.ID) {
		t.Errorf("got %v, want the check after the wait, and the removal after the check", changes)
	}
}
