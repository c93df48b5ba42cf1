package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// steps names each visible change and each wait, with those of them that it follows.
func steps(p *plan.Plan) map[string][]string {
	names, follows := map[plan.ChangeID]string{}, map[plan.ChangeID][]string{}
	all := map[string][]string{}
	for _, c := range p.Changes {
		for _, before := range c.After {
			follows[c.ID] = natural.Sorted(slices.Concat(follows[c.ID], follows[before], strings.Fields(names[before])))
		}
		switch action := c.Action.(type) {
		case plan.Await:
			names[c.ID] = "ready:" + strings.Join(natural.Keys(action.Ready), ",")
		case plan.Record, plan.Gate, plan.Recheck:
			continue
		default:
			names[c.ID] = string(action.Kind()) + ":" + strings.Join(plan.Touches(action), ",")
		}
		all[names[c.ID]] = follows[c.ID]
	}
	return all
}

func TestStagesFollowOneAnother(t *testing.T) {
	const (
		live     = "applications: {db: {}, nova-api: {}, nova-compute: {}, web: {}}"
		upgraded = "{charm: %s, channel: stable, revision: 11, options: {port: 1}}"
		same     = "{charm: %s}"
	)
	bundleOf := func(db, api, compute, web string) string {
		return fmt.Sprintf("applications: {db: "+db+", nova-api: "+api+", nova-compute: "+compute+", web: "+web+"}", "db", "nova-api", "nova-compute", "web")
	}
	for name, test := range map[string]struct {
		bundle string
		order  [][]string
		// chain lists steps, each of which must follow the one before.
		chain []string
	}{
		"code, then ready, then options, then the next": {
			bundleOf(upgraded, same, same, upgraded), [][]string{{"db"}},
			[]string{"refresh:db", "ready:db", "refresh:web", "ready:web", "configure:web"},
		},
		"a stage with nothing to change still holds the next back": {
			bundleOf(same, same, same, upgraded), [][]string{{"db"}, {"nova-*"}},
			[]string{"ready:db,nova-api,nova-compute", "refresh:web"},
		},
		"options wait even if the refresh was made by an earlier run": {
			bundleOf("{charm: %s, options: {port: 1}}", same, same, same), [][]string{{"db"}},
			[]string{"ready:db", "configure:db"},
		},
		"a name beats an earlier glob": {
			bundleOf(same, upgraded, upgraded, same), [][]string{{"nova-*"}, {"nova-api"}},
			[]string{"configure:nova-compute", "refresh:nova-api"},
		},
		"new units come before their application's upgrade": {
			bundleOf("{charm: %s, channel: stable, revision: 11, num_units: 1}", same, same, same), [][]string{{"db"}},
			[]string{"add-units:db", "refresh:db"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := deploy(t, decision{model: live, bundle: test.bundle, options: plan.Options{Order: test.order}}.input(t))
			got := steps(p)
			for i, step := range test.chain[1:] {
				if !slices.Contains(got[step], test.chain[i]) {
					t.Errorf("%s does not follow %s in %v\n%s", step, test.chain[i], got, wording.Lines(p.Problems))
				}
			}
		})
	}
}

func TestOrderAndScopeAreChecked(t *testing.T) {
	const two = "applications: {nova-api: {charm: a}, db: {charm: db}}"
	check(t, deploy, []decision{
		{name: "an unknown name", bundle: two, options: plan.Options{Order: [][]string{{"nova-apj"}}}, problems: []string{`error did you mean "nova-api"?`}},
		{name: "a glob that matches nothing", bundle: two, options: plan.Options{Order: [][]string{{"ceph-*"}}}, problems: []string{`error no application "ceph-*"`}},
		{name: "a malformed glob", bundle: two, options: plan.Options{Scope: plan.Scope{Except: []string{"[a"}}}, want: "", problems: []string{"error cannot read the glob"}},
		{name: "a name in two stages", bundle: two, options: plan.Options{Order: [][]string{{"db"}, {"db"}}}, problems: []string{"error more than one stage"}},
		{name: "a glob for --only", bundle: two, options: plan.Options{Scope: plan.Scope{Only: []string{"nova-*"}}}, want: "deploy nova-api"},
		{name: "new applications are not held back", bundle: two, options: plan.Options{Order: [][]string{{"db"}}}, want: "deploy db; deploy nova-api"},
	})
}
