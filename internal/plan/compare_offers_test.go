package plan_test

import "testing"

func TestSaasAndOffersThatClashWithTheModel(t *testing.T) {
	const saas = "saas: {db: {url: admin/data.db}}\n"
	check(t, deploy, []decision{
		{name: "a terminated saas", model: a("") + "saas: {db: {url: admin/data.db, status: {value: terminated}}}", bundle: saas + a(""),
			want: "leave fixed db status", problems: []string{"warning run juju remove-saas db"}},
		{name: "a saas of another offer", model: a("") + "saas: {db: {url: admin/old.db}}", bundle: saas + a(""),
			want: "leave fixed db url", problems: []string{"warning saas db is admin/old.db, not admin/data.db"}},
		{name: "a saas with an application's name", model: "applications: {a: {}, db: {}}", bundle: saas + a(""),
			problems: []string{"error saas db: the model has an application of that name"}},
		{name: "another application's offer", model: "applications: {a: {}, b: {}}\noffers: {sql: {application: b}}", bundle: a("offers: {sql: {endpoints: [sql]}}"),
			problems: []string{"error offer sql already exists, for application b"}},
	})
}
