package plan

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// ChangeID is a position in Plan.Changes, counting from 1. Zero is no change.
type ChangeID int

// Change is one step of a plan.
type Change struct {
	ID     ChangeID
	Action Action
	// After lists the changes that must succeed first.
	After []ChangeID
	// Stage is its position in Plan.Stages, counting from 1, or zero.
	Stage int
}

// altersModel is false of bookkeeping.
func (c Change) altersModel() bool { return !c.Action.Kind().Bookkeeping() }

// Action is what a change does.
type Action interface{ Kind() Kind }

// Kind names a type of action. The names are part of the JSON output.
type Kind string

// The kinds of action.
const (
	KindRecord         Kind = "record"
	KindGate           Kind = "gate"
	KindAwait          Kind = "await"
	KindRecheck        Kind = "recheck"
	KindConfigureModel Kind = "configure-model"
	KindConstrainModel Kind = "constrain-model"
	KindCreatePool     Kind = "create-pool"
	KindUpdatePool     Kind = "update-pool"
	KindUpload         Kind = "upload-charm"
	KindAddResources   Kind = "add-resources"
	KindDeploy         Kind = "deploy"
	KindRefresh        Kind = "refresh"
	KindConfigure      Kind = "configure"
	KindConstrain      Kind = "constrain"
	KindUpdateStorage  Kind = "update-storage"
	KindBind           Kind = "bind"
	KindExpose         Kind = "expose"
	KindScale          Kind = "scale"
	KindAnnotate       Kind = "annotate"
	KindAddMachines    Kind = "add-machines"
	KindAddUnits       Kind = "add-units"
	KindRelate         Kind = "relate"
	KindOffer          Kind = "offer"
	KindGrant          Kind = "grant"
	KindConsume        Kind = "consume"
	KindCreateSecret   Kind = "create-secret"
	KindUpdateSecret   Kind = "update-secret"
	KindGrantSecret    Kind = "grant-secret"
	KindRevokeSecret   Kind = "revoke-secret"
	KindRunAction      Kind = "run-action"
	KindRemove         Kind = "remove"
)

// Bookkeeping reports whether actions of this kind leave the model's
// applications, machines and relations as they are.
func (k Kind) Bookkeeping() bool {
	return k == KindRecord || k == KindGate || k == KindAwait || k == KindRecheck
}

// Actions returns an empty action of every kind. Tests use it to show that each
// has a conflict rule, an executor, a description, a place in an approval and a check.
func Actions() []Action {
	return []Action{
		Record{}, Gate{}, Await{}, Recheck{}, ConfigureModel{}, ConstrainModel{}, CreatePool{}, UpdatePool{},
		Upload{}, AddResources{}, Deploy{}, Refresh{},
		Configure{}, Constrain{}, UpdateStorage{}, Bind{}, Expose{}, Scale{}, Annotate{}, AddMachines{}, AddUnits{},
		Relate{}, Offer{}, Grant{}, Consume{}, CreateSecret{}, UpdateSecret{}, GrantSecret{}, RevokeSecret{}, RunAction{}, Remove{},
	}
}

// encodedChange is a Change with the kind that says how to decode its action.
type encodedChange[A any] struct {
	ID     ChangeID
	Kind   Kind
	Action A
	After  []ChangeID
	Stage  int
}

// MarshalJSON implements json.Marshaler.
func (c Change) MarshalJSON() ([]byte, error) {
	return json.Marshal(encodedChange[Action]{c.ID, c.Action.Kind(), c.Action, c.After, c.Stage})
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Change) UnmarshalJSON(data []byte) error {
	var encoded encodedChange[json.RawMessage]
	if err := json.Unmarshal(data, &encoded); err != nil {
		return err
	}
	for _, empty := range Actions() {
		if empty.Kind() != encoded.Kind {
			continue
		}
		action := reflect.New(reflect.TypeOf(empty))
		if err := json.Unmarshal(encoded.Action, action.Interface()); err != nil {
			return err
		}
		*c = Change{ID: encoded.ID, Action: action.Elem().Interface().(Action), After: encoded.After, Stage: encoded.Stage}
		return nil
	}
	return fmt.Errorf("change %d is of the unknown kind %q", encoded.ID, encoded.Kind)
}
