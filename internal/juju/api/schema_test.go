package api_test

import (
	"context"
	"encoding"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

// releases holds the Juju version that each schema describes.
var releases = map[string]string{"3.1": "3.1.10", "3.3": "3.3.7", "3.5": "3.5.5", "3.6.0": "3.6.0", "3.6": "3.6.14", "4.0": "4.0.12"}

// TestCallsFitEveryReleasesSchema makes every call, with every argument set. Juju
// takes a misspelt name for a zero value, in a request and in a reply alike, so
// nothing else would show one.
func TestCallsFitEveryReleasesSchema(t *testing.T) {
	dir := os.Getenv("BUNDLER_SCHEMAS")
	if dir == "" {
		t.Skip("this needs Juju's schemas: set BUNDLER_SCHEMAS")
	}
	// A field of a reply need not be in every release, but must be in one.
	isInAReply := map[string]bool{}
	for name, number := range releases {
		c := &checker{t: t, release: name, facades: readSchema(t, filepath.Join(dir, "juju-"+name+".json")), isInAReply: isInAReply}
		server := api.Server{Version: version.MustParse(number), Facades: map[string][]int{}}
		for _, f := range c.facades {
			server.Facades[f.Name] = []int{f.Version}
		}
		for method, call := range reflect.ValueOf(api.Client{Caller: c, Server: server, ModelUUID: "x"}).Methods() {
			tooOld := name == "3.1" && strings.Contains(method.Name, "Secret")
			dropped := server.IsJuju4() && method.Name == "Export"
			// The schemas at hand are cut to facades other than Subnets.
			if method.Name == "Zones" || tooOld || dropped || (strings.HasSuffix(method.Name, "StorageDirectives") && !server.TellsStorageDirectives()) {
				continue
			}
			before, args := c.calls, []reflect.Value{reflect.ValueOf(t.Context())}
			for i := 1; i < call.Type().NumIn(); i++ {
				args = append(args, filled(call.Type().In(i)))
			}
			if results := call.Call(args); c.calls == before {
				t.Errorf("%s: %s made no call: %v", name, method.Name, results[len(results)-1])
			}
		}
	}
	for _, field := range slices.Sorted(maps.Keys(isInAReply)) {
		if !isInAReply[field] {
			t.Errorf("no release replies with %s", field)
		}
	}
}

type facade struct {
	Name    string
	Version int
	Schema  node
}

type node struct {
	Ref                                        string `json:"$ref"`
	Type                                       string
	AdditionalProperties                       bool
	Required                                   []string
	Items                                      *node
	Properties, PatternProperties, Definitions map[string]*node
}

func readSchema(t *testing.T, path string) []facade {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var facades []facade
	if err := json.Unmarshal(data, &facades); err != nil {
		t.Fatal(err)
	}
	return facades
}

// filled returns a value of which no part is empty.
func filled(of reflect.Type) reflect.Value {
	v := reflect.New(of).Elem()
	switch {
	case of == reflect.TypeFor[json.RawMessage]():
		v.SetBytes([]byte("{}"))
	case of == reflect.TypeFor[io.ReadSeeker](), of == reflect.TypeFor[*io.SectionReader]():
		v.Set(reflect.ValueOf(archiveOf("x")))
	case of == reflect.TypeFor[io.Writer]():
		v.Set(reflect.ValueOf(io.Discard))
	case of.Kind() == reflect.Pointer:
		v.Set(filled(of.Elem()).Addr())
	case of.Kind() == reflect.Slice:
		v.Set(reflect.Append(v, filled(of.Elem())))
	case of.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(of))
		v.SetMapIndex(filled(of.Key()), filled(of.Elem()))
	case of.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if value.CanSet() {
				value.Set(filled(field.Type))
			}
		}
	case of.Kind() == reflect.String:
		v.SetString("x")
	case of.Kind() == reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(1).Convert(of))
	}
	return v
}

// checker is a connection that holds each call to one release's schema.
type checker struct {
	t           *testing.T
	release     string
	facades     []facade
	definitions map[string]*node
	calls       int
	isInAReply  map[string]bool
}

func (c *checker) Download(context.Context, string, io.Writer) error {
	c.calls++
	return nil
}

func (c *checker) Upload(context.Context, rpc.Upload) (rpc.Receipt, error) {
	c.calls++
	return rpc.Receipt{}, io.EOF
}

func (c *checker) Call(_ context.Context, name string, _ int, method string, args, reply any) error {
	c.calls++
	schema := c.facades[slices.IndexFunc(c.facades, func(f facade) bool { return f.Name == name })].Schema
	call := name + "." + method
	if schema.Properties[method] == nil {
		c.t.Errorf("%s has no %s", c.release, call)
		return io.EOF
	}
	c.definitions = schema.Definitions
	params, result := schema.Properties[method].Properties["Params"], schema.Properties[method].Properties["Result"]
	if (params == nil) != (args == nil) || (result == nil && reply != nil) {
		c.t.Errorf("%s: %s has other arguments or results", c.release, call)
		return io.EOF
	}
	if args != nil {
		var sent any
		encoded, err := json.Marshal(args)
		if err != nil || json.Unmarshal(encoded, &sent) != nil {
			c.t.Fatalf("cannot encode %s: %v", call, err)
		}
		c.checkSent(call, sent, params)
	}
	if reply != nil {
		c.checkRead(call, reflect.TypeOf(reply), result)
	}
	return io.EOF
}

func (c *checker) resolve(n *node) *node {
	if n.Ref == "" {
		return n
	}
	return c.definitions[strings.TrimPrefix(n.Ref, "#/definitions/")]
}

func (c *checker) checkSent(path string, value any, n *node) {
	n = c.resolve(n)
	switch {
	case strings.HasSuffix(path, ".fingerprint"), strings.HasSuffix(path, ".macaroon"):
		// The schemas describe the Go types of these, and not their JSON.
	case n.isAnything():
	case strings.HasSuffix(path, ".devices") && c.release != "4.0":
		// Juju 3's schemas confuse a device with a storage directive.
	default:
		if problem := c.misfit(path, value, n); problem != "" {
			c.t.Errorf("%s: %s %s", c.release, path, problem)
		}
	}
}

func (c *checker) misfit(path string, value any, n *node) string {
	var kind string
	switch v := value.(type) {
	case nil:
		kind = "array"
	case []any:
		kind = "array"
		for _, item := range v {
			if n.Items != nil {
				c.checkSent(path, item, n.Items)
			}
		}
	case map[string]any:
		kind = "object"
		for _, name := range n.Required {
			// An embedded Go struct is listed under its type's name, beside its fields.
			isEmbedded := strings.HasSuffix(n.Properties[name].Ref, "/"+name)
			if _, sent := v[name]; !sent && !isEmbedded {
				return "lacks " + name
			}
		}
		for name, item := range v {
			if name == "image-id" && c.release == "3.1" {
				// This constraint came with 3.3.
				continue
			}
			if n.property(name) == nil {
				return "has no " + name
			}
			c.checkSent(path+"."+name, item, n.property(name))
		}
	default:
		kind = jsonKind(reflect.TypeOf(v))
	}
	if kind != n.Type {
		return fmt.Sprintf("is sent as %s, and should be %s", kind, n.Type)
	}
	return ""
}

// isAnything reports whether a node stands for Go's empty interface, which the schemas call an object.
func (n *node) isAnything() bool {
	return n.Type == "object" && n.Properties == nil && n.PatternProperties == nil && n.AdditionalProperties
}

func (n *node) property(name string) *node {
	if each := n.PatternProperties[".*"]; each != nil {
		return each
	}
	return n.Properties[name]
}

func jsonKind(of reflect.Type) string {
	switch of.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Slice:
		return "array"
	case reflect.Map, reflect.Struct:
		return "object"
	}
	return "integer"
}

func (c *checker) checkRead(path string, into reflect.Type, n *node) {
	for into.Kind() == reflect.Pointer {
		into = into.Elem()
	}
	n = c.resolve(n)
	pointer := reflect.PointerTo(into)
	decodesItself := pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	switch {
	case decodesItself || n.isAnything():
	case jsonKind(into) != n.Type:
		c.t.Errorf("%s: %s is read as %s, and is %s", c.release, path, jsonKind(into), n.Type)
	case into.Kind() == reflect.Slice:
		c.checkRead(path, into.Elem(), n.Items)
	case into.Kind() == reflect.Map:
		c.checkRead(path, into.Elem(), n.PatternProperties[".*"])
	case into.Kind() == reflect.Struct:
		c.checkFieldsRead(path, into, n)
	}
}

func (c *checker) checkFieldsRead(path string, into reflect.Type, n *node) {
	for _, field := range reflect.VisibleFields(into) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		// Containers and subordinates are of their parent's type.
		if field.Anonymous || name == "-" || strings.HasSuffix(path, "."+name+"."+name) {
			continue
		}
		// Go's decoder ignores case.
		var found *node
		for key, property := range n.Properties {
			if strings.EqualFold(key, name) {
				found = property
			}
		}
		c.isInAReply[path+"."+name] = c.isInAReply[path+"."+name] || found != nil
		if found != nil {
			c.checkRead(path+"."+name, field.Type, found)
		}
	}
}
