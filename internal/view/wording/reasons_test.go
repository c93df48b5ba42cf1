package wording_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

func TestEveryReasonIsWordedAndSurvivesJSON(t *testing.T) {
	for _, empty := range diag.Reasons() {
		t.Run(reflect.TypeOf(empty).Name(), func(t *testing.T) {
			reason := reflect.New(reflect.TypeOf(empty)).Elem()
			fill(t, reason)
			problem := &diag.Problem{Severity: diag.Warning, At: diag.Pos{File: "b.yaml", Line: 3}, Reason: reason.Interface().(diag.Reason), Unchecked: diag.Offers}
			if worded := wording.Of(problem); worded.Message == "" || strings.Contains(worded.String(), "%!") {
				t.Errorf("it is worded as %q", worded)
			}
			data, err := json.Marshal(problem)
			if err != nil {
				t.Fatal(err)
			}
			var read *diag.Problem
			if err := json.Unmarshal(data, &read); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(problem, read); diff != "" {
				t.Errorf("-before +after:\n%s", diff)
			}
		})
	}
}

// samples are values of the types that cannot be filled field by field.
var samples = map[reflect.Type]any{
	reflect.TypeFor[sensitive.Value](): sensitive.Plain("x"),
	reflect.TypeFor[base.Base]():       base.Base{},
}

// fill gives every part of a value something other than zero. It fails the test
// at a part that is not plain.
func fill(t *testing.T, v reflect.Value) {
	if sample, ok := samples[v.Type()]; ok {
		v.Set(reflect.ValueOf(sample))
		return
	}
	switch kind := v.Kind(); {
	case !v.CanSet():
		t.Fatalf("a field of type %s is not exported", v.Type())
	case kind == reflect.String:
		v.SetString("x")
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt(), v.CanUint(), v.CanFloat():
		v.Set(reflect.ValueOf(2).Convert(v.Type()))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			fill(t, v.Field(i))
		}
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			fill(t, v.Index(i))
		}
	default:
		t.Fatalf("%s is not a plain value", v.Type())
	}
}
