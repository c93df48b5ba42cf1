package diag

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// Reason is what is wrong, as facts. Each is a struct of plain values, with no
// pointer, map or interface in it. A field named Cause is the text of a Go error,
// which is quoted and never examined.
type Reason interface{ isReason() }

// IsReason is embedded in every reason, and makes it one.
type IsReason struct{}

func (IsReason) isReason() {}

// Reasons returns an empty reason of every type.
func Reasons() []Reason {
	return slices.Concat(
		// Reading files
		yamlFileReasons, yamlSyntaxReasons,
		bundleValueReasons, bundleSectionReasons, bundleApplicationReasons, bundleCharmReasons,
		bundleRelationReasons, bundleSecretReasons, bundleToReasons,
		// juju-deployer, site files, charms and commands
		deployerReasons, deployerServiceReasons, siteReasons, loadReasons, charmhubReasons, exportReasons, fetchReasons, renderReasons, flagReasons,
		// Placing
		mapSyntaxReasons, mappingReasons, mappingRecordReasons, machineReasons, placementReasons,
		// Planning
		actionReasons, capabilityReasons, charmCheckReasons, kubernetesReasons, modelCheckReasons, optionReasons, refreshReasons,
		modelSettingReasons, relationReasons, spaceReasons, storageReasons,
		comparisonReasons, liveOfferReasons, removalReasons, ownershipReasons, liveSecretReasons, recordedSourceReasons, scopeReasons,
		severalModelReasons,
	)
}

// Seen is a set of reasons, for those that are worth giving only once. The zero
// value is ready to use.
type Seen struct{ keys map[string]bool }

// Add remembers a reason, and reports whether it is new.
func (s *Seen) Add(reason Reason) (isNew bool) {
	if s.keys == nil {
		s.keys = map[string]bool{}
	}
	isNew = !s.keys[key(reason)]
	s.keys[key(reason)] = true
	return isNew
}

// key is equal for equal plain values. Unlike them, it can index a map even if they hold slices.
func key(value any) string {
	return fmt.Sprintf("%#v", value)
}

// encodedProblem is a Problem with the type's name that says how to decode its reason.
type encodedProblem[R any] struct {
	Severity  Severity
	At        Pos
	Type      string
	Reason    R
	Unchecked Subject
}

// MarshalJSON implements json.Marshaler.
func (p *Problem) MarshalJSON() ([]byte, error) {
	return json.Marshal(encodedProblem[Reason]{p.Severity, p.At, reflect.TypeOf(p.Reason).Name(), p.Reason, p.Unchecked})
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *Problem) UnmarshalJSON(data []byte) error {
	var encoded encodedProblem[json.RawMessage]
	if err := json.Unmarshal(data, &encoded); err != nil {
		return err
	}
	for _, empty := range Reasons() {
		if reflect.TypeOf(empty).Name() != encoded.Type {
			continue
		}
		reason := reflect.New(reflect.TypeOf(empty))
		if err := json.Unmarshal(encoded.Reason, reason.Interface()); err != nil {
			return err
		}
		*p = Problem{Severity: encoded.Severity, At: encoded.At, Reason: reason.Elem().Interface().(Reason), Unchecked: encoded.Unchecked}
		return nil
	}
	return fmt.Errorf("a problem has the unknown reason %q", encoded.Type)
}
