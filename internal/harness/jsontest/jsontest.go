// Package jsontest holds the types behind a JSON document to the fields that were released.
package jsontest

import (
	"cmp"
	"encoding"
	"os"
	"reflect"
	"strings"
	"testing"
)

// CheckFields fails for each line of a file that the documents no longer have. A line
// is a path from a document's name, and then the JSON type that is found there:
//
//	plan.changes[].id number
//
// The elements of a list are under "[]", and the values of a map under ".*".
func CheckFields(t testing.TB, file string, documents map[string]any) {
	t.Helper()
	released, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	have := fields{}
	for name, document := range documents {
		have.add(name, reflect.TypeOf(document))
	}
	for line := range strings.Lines(string(released)) {
		path, want, _ := strings.Cut(strings.TrimSpace(line), " ")
		if got := cmp.Or(have[path], "gone"); got != want {
			t.Errorf("%s was released as a %s, and is now %s", path, want, got)
		}
	}
}

// fields holds a JSON type for each path.
type fields map[string]string

func (f fields) add(path string, t reflect.Type) {
	switch kind := t.Kind(); {
	case kind == reflect.String, t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		f[path] = "string"
	case kind == reflect.Bool:
		f[path] = "boolean"
	case t.ConvertibleTo(reflect.TypeFor[float64]()):
		f[path] = "number"
	case kind == reflect.Pointer:
		f.add(path, t.Elem())
	case kind == reflect.Slice:
		f.add(path+"[]", t.Elem())
	case kind == reflect.Map:
		f.add(path+".*", t.Elem())
	case kind == reflect.Struct:
		for field := range t.Fields() {
			f.addMember(path, field)
		}
	}
}

func (f fields) addMember(path string, field reflect.StructField) {
	switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
	case field.Anonymous && name == "":
		f.add(path, field.Type)
	case field.IsExported() && name != "-":
		f.add(path+"."+cmp.Or(name, field.Name), field.Type)
	}
}
