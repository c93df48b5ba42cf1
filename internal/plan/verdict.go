package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// DriftRules says what a diff counts.
type DriftRules struct {
	// Strict also counts the differences on which the bundle is silent.
	Strict bool
	// Ignore holds some of Ignorable.
	Ignore []DifferenceKind
	// Skipped are the bundle's values that were not read, and so are not compared.
	Skipped []bundle.Skipped
}

// AnyOffer is no difference's kind. To ignore it is to leave out every difference
// about an offer, and not to mind that only an admin can see offers.
const AnyOffer DifferenceKind = "offers"

// Ignorable lists the kinds that DriftRules can ignore.
var Ignorable = []DifferenceKind{
	Deferred, Dropped, ExtraRelation, Fixed, MisplacedUnit, Narrowed, AnyOffer, OutOfService, OtherRevision,
	SurplusUnit, Unaccounted, Unstated, Untrusted,
}

// findsKind holds the kind of difference that each check would have found.
var findsKind = map[diag.Subject]DifferenceKind{diag.Offers: AnyOffer, diag.Revisions: OtherRevision, diag.Storage: Fixed, diag.Devices: Fixed, diag.Hardware: Fixed}

// Verdict says whether a model is as its bundle says.
type Verdict struct {
	// Changes and Errors count what a deploy would change and refuse.
	Changes, Errors int
	// Counted are the differences that make the model differ, and Listed the others.
	Counted, Listed int
	// Unchecked names what could not be compared, and that the rules do not ignore.
	Unchecked []diag.Subject
}

// Differs reports whether the model is known to differ.
func (v Verdict) Differs() bool {
	return v.Changes+v.Errors+v.Counted > 0
}

// Judge returns the plan without the differences that the rules leave out, and
// the verdict on the rest.
func (r DriftRules) Judge(p *Plan) (*Plan, Verdict) {
	shown := *p
	shown.Differences = filter.Keep(p.Differences, func(d Difference) bool { return !r.ignores(d) && !r.skips(d) })
	v := Verdict{Changes: len(p.Visible()), Errors: p.Problems.Errors()}
	for _, d := range shown.Differences {
		if r.Strict || d.Kind.Counts() {
			v.Counted++
		} else {
			v.Listed++
		}
	}
	v.Unchecked = filter.Keep(p.Problems.Unchecked(), func(s diag.Subject) bool { return !slices.Contains(r.Ignore, findsKind[s]) })
	return &shown, v
}

func (r DriftRules) ignores(d Difference) bool {
	return slices.Contains(r.Ignore, d.Kind) || (d.Subject.Kind == object.KindOffer && slices.Contains(r.Ignore, AnyOffer))
}

// skips reports whether a difference is only that of a value or a resource that was not read.
func (r DriftRules) skips(d Difference) bool {
	return slices.ContainsFunc(r.Skipped, func(s bundle.Skipped) bool {
		isIt := (d.Aspect == AspectOption && s.Option == d.Name) || (d.Aspect == AspectResource && s.Resource == d.Name)
		return (isIt && (s.Application == "" || s.Application == d.Subject.Name)) || s.Setting == object.Setting{Of: d.Subject, Attribute: d.Name}
	})
}
