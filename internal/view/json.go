package view

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// The json... types of this package are a public interface, described in docs/scripting.md.
// A field may be added. None may be renamed or removed, or change its meaning.

const jsonVersion = 1

type jsonHeader struct {
	Version int    `json:"version"`
	Event   string `json:"event"`
}

func header(event string) jsonHeader { return jsonHeader{jsonVersion, event} }

// jsonModel ends each event but a plan. It is empty until a model has been reached.
type jsonModel struct {
	Model string `json:"model,omitempty"`
}

type jsonPlan struct {
	jsonHeader
	Model       string           `json:"model"`
	Mappings    []jsonMapping    `json:"bindings"`
	Changes     []jsonChange     `json:"changes"`
	Stages      []jsonStage      `json:"stages,omitempty"`
	Differences []jsonDifference `json:"differences"`
	Losses      jsonLosses       `json:"losses"`
	Totals      jsonTotals       `json:"totals"`
	Problems    []jsonProblem    `json:"problems"`
	Unchecked   []diag.Subject   `json:"unchecked,omitempty"`
}

type jsonMapping struct {
	ID         string          `json:"id"`
	Machine    string          `json:"machine,omitempty"`
	Hostname   string          `json:"hostname,omitempty"`
	Reason     layout.Reason   `json:"reason"`
	Detail     string          `json:"detail,omitempty"`
	Candidates []jsonCandidate `json:"candidates,omitempty"`
}

type jsonCandidate struct {
	Machine string  `json:"machine"`
	Units   int     `json:"units"`
	Fits    bool    `json:"fits"`
	Waste   float64 `json:"waste"`
	Lost    string  `json:"lost,omitempty"`
}

type jsonChange struct {
	ID           plan.ChangeID   `json:"id"`
	Kind         plan.Kind       `json:"kind"`
	Description  string          `json:"description"`
	Bookkeeping  bool            `json:"bookkeeping,omitempty"`
	Applications []string        `json:"applications,omitempty"`
	After        []plan.ChangeID `json:"after"`
	Stage        int             `json:"stage,omitempty"`
	Charm        *jsonCharm      `json:"charm,omitempty"`
	Settings     []jsonSetting   `json:"settings,omitempty"`
	Places       []jsonPlace     `json:"places,omitempty"`
	Removes      *jsonRemoval    `json:"removes,omitempty"`
	Action       *jsonAction     `json:"action,omitempty"`
}

type jsonCharm struct {
	Name     string `json:"name"`
	Local    bool   `json:"local,omitempty"`
	Channel  string `json:"channel,omitempty"`
	Revision int    `json:"revision"`
	Base     string `json:"base,omitempty"`
	Arch     string `json:"arch,omitempty"`
}

type jsonSetting struct {
	Name   string `json:"name"`
	Old    string `json:"old"`
	New    string `json:"new"`
	Masked bool   `json:"masked,omitempty"`
}

// jsonPlace is where one unit lands, or one machine or container is made.
type jsonPlace struct {
	BundleMachine string `json:"bundle-machine,omitempty"`
	Machine       string `json:"machine,omitempty"`
	Chosen        bool   `json:"chosen-by-juju,omitempty"`
	Container     string `json:"new-container,omitempty"`
	Base          string `json:"base,omitempty"`
	Constraints   string `json:"constraints,omitempty"`
	Beside        string `json:"beside,omitempty"`
}

type jsonRemoval struct {
	What  object.Kind `json:"what"`
	Names []string    `json:"names"`
}

type jsonDifference struct {
	Kind        plan.DifferenceKind `json:"kind"`
	Subject     string              `json:"subject"`
	Description string              `json:"description"`
	jsonSetting
}

type jsonLosses struct {
	Machines     []string        `json:"machines"`
	Units        []string        `json:"units"`
	Subordinates []string        `json:"subordinates"`
	Relations    []string        `json:"relations"`
	Destroyed    []string        `json:"destroyed-storage"`
	Detached     []string        `json:"detached-storage"`
	Consumers    []jsonConsumers `json:"consumers"`
}

type jsonConsumers struct {
	What      object.Kind `json:"what"`
	ID        string      `json:"id"`
	Relations int         `json:"relations"`
}

type jsonTotals struct {
	Changes      int `json:"changes"`
	Machines     int `json:"new-machines"`
	Chosen       int `json:"chosen-by-juju"`
	Containers   int `json:"containers"`
	Applications int `json:"applications"`
	Units        int `json:"units"`
	Relations    int `json:"relations"`
}

type jsonProblem struct {
	Severity diag.Severity `json:"severity"`
	File     string        `json:"file,omitempty"`
	Line     int           `json:"line,omitempty"`
	Message  string        `json:"message"`
	Hint     string        `json:"hint,omitempty"`
}

type jsonProgress struct {
	jsonHeader
	ID          plan.ChangeID `json:"id"`
	Kind        plan.Kind     `json:"kind"`
	Description string        `json:"description"`
	State       string        `json:"state"`
	Made        []string      `json:"made,omitempty"`
	Error       string        `json:"error,omitempty"`
	jsonModel
}

type jsonWaiting struct {
	jsonHeader
	For          []string    `json:"for"`
	Applications []jsonTally `json:"applications,omitempty"`
	jsonModel
}

type jsonStalled struct {
	jsonHeader
	Seconds int      `json:"seconds"`
	For     []string `json:"for"`
	Accept  string   `json:"accept,omitempty"`
	jsonModel
}

type jsonNote struct {
	jsonHeader
	Message string `json:"message"`
	jsonModel
}

type jsonOutcome struct {
	jsonHeader
	Outcome Outcome `json:"outcome"`
	jsonResult
	// Models is only for a command that has several.
	Models []jsonModelResult `json:"models,omitempty"`
	jsonModel
}

type jsonModelResult struct {
	Model string `json:"model"`
	jsonResult
}

type jsonResult struct {
	Error    string        `json:"error,omitempty"`
	Mappings []jsonMapping `json:"bindings"`
	Changes  counts        `json:"changes"`
	Problems []jsonProblem `json:"problems"`
	// StillToDo is what the controller accepted, and the model does not show.
	StillToDo []jsonEffect `json:"still-to-do,omitempty"`
}

type jsonEffect struct {
	Do          approval.Verb `json:"do"`
	What        object.Kind   `json:"what"`
	ID          string        `json:"id"`
	Aspect      plan.Aspect   `json:"aspect,omitempty"`
	Name        string        `json:"name,omitempty"`
	Count       int           `json:"count"`
	Description string        `json:"description"`
}

// encode writes a value on one line.
func (p *Printer) encode(value any) {
	if p.err == nil {
		p.err = json.NewEncoder(defusingJSON{p.w}).Encode(value)
	}
}

// defusingJSON escapes the characters that JSON lets through and a terminal would
// obey. Each write is one whole line, which is copied only if it has any.
type defusingJSON struct{ w io.Writer }

func (d defusingJSON) Write(line []byte) (int, error) {
	text := bytes.TrimSuffix(line, []byte("\n"))
	if !bytes.ContainsFunc(text, unsafe) {
		return d.w.Write(line)
	}
	_, err := fmt.Fprintln(d.w, escape(string(text), unsafe, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }))
	return len(line), err
}

// each converts a list. The result is never nil, so that it encodes as [].
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
