package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// DriftRules says what a diff counts.
type DriftRules struct {
	// Strict counts what a deploy would leave alone, and what could not be checked.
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
	Dropped, ExtraRelation, Fixed, MisplacedUnit, Narrowed, AnyOffer, OtherRevision, SurplusUnit, Unaccounted, Unstated,
}

// findsKind holds the kind of difference that each check would have found.
var findsKind = map[diag.Subject]DifferenceKind{diag.Offers: AnyOffer, diag.Revisions: OtherRevision, diag.Storage: Fixed}

// Verdict says whether a model is as its bundle says.
type Verdict struct {
	// Changes and Errors count what a deploy would change and refuse.
	Changes, Errors int
	// Counted are the differences that make the model differ, and Listed the others.
	Counted, Listed int
	// Unchecked names what could not be compared, though the rules ask for it.
	Unchecked []string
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
		if r.Strict || d.Kind == MisplacedUnit || d.Kind == SurplusUnit || d.Kind == Unaccounted {
			v.Counted++
		} else {
			v.Listed++
		}
	}
	for _, problem := range p.Problems {
		if r.Strict && problem.Unchecked != "" && !slices.Contains(r.Ignore, findsKind[problem.Unchecked]) {
			v.Unchecked = append(v.Unchecked, string(problem.Unchecked))
		}
	}
	v.Unchecked = natural.Sorted(v.Unchecked)
	return &shown, v
}

func (r DriftRules) ignores(d Difference) bool {
	return slices.Contains(r.Ignore, d.Kind) || (d.Subject.Kind == object.KindOffer && slices.Contains(r.Ignore, AnyOffer))
}

// skips reports whether a difference is only that of an option that was not read.
func (r DriftRules) skips(d Difference) bool {
	return d.Aspect == AspectOption && slices.ContainsFunc(r.Skipped, func(s bundle.Skipped) bool {
		return s.Option == d.Name && (s.Application == "" || s.Application == d.Subject.Name)
	})
}
