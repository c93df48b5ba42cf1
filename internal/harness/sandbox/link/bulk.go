package link

import (
	"encoding/json"
	"fmt"
	"slices"
)

const addUnits Call = "Application.AddUnits"

// bulkFields names the list of items in a bulk call, and the list of results in its reply.
type bulkFields struct{ items, results string }

// bulkCalls lists the calls whose items the server handles one after another, each
// in a transaction of its own. So sending the items as separate calls has the same effect.
var bulkCalls = map[Call]bulkFields{
	"MachineManager.AddMachines":              {"params", "machines"},
	"MachineManager.DestroyMachineWithParams": {"machine-tags", "results"},
	addUnits:                         {"placement", "units"},
	"Application.DestroyUnit":        {"units", "results"},
	"Application.DestroyApplication": {"applications", "results"},
}

func (c Call) bulk() bool {
	_, ok := bulkCalls[c]
	return ok
}

// split returns a request for each item of a bulk call. Any other call stays whole.
func split(call Call, request []byte) ([][]byte, error) {
	if !call.bulk() {
		return [][]byte{request}, nil
	}
	var message struct{ Params object }
	if err := json.Unmarshal(request, &message); err != nil {
		return nil, fmt.Errorf("cannot decode %s: %w", call, err)
	}
	field := bulkCalls[call].items
	items, err := listIn[json.RawMessage](message.Params, field)
	count := len(items)
	if err == nil && call == addUnits {
		// Units beyond the list of placements go where Juju chooses.
		err = json.Unmarshal(message.Params["num-units"], &count)
	}
	if err != nil || count < 2 {
		return [][]byte{request}, err
	}
	parts := make([][]byte, count)
	for i := range parts {
		parts[i], err = edit(request, "params", func(params object) error {
			params[field] = encode(items[min(i, len(items)):min(i+1, len(items))])
			if call == addUnits {
				params["num-units"] = encode(1)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// join makes one reply of the replies to the parts of a call.
func join(call Call, replies [][]byte) ([]byte, error) {
	if len(replies) == 1 {
		return replies[0], nil
	}
	field := bulkCalls[call].results
	var results []json.RawMessage
	for _, reply := range replies {
		var message struct{ Response object }
		if err := json.Unmarshal(reply, &message); err != nil {
			return nil, fmt.Errorf("cannot decode the reply to %s: %w", call, err)
		}
		some, err := listIn[json.RawMessage](message.Response, field)
		if err != nil {
			return nil, err
		}
		results = slices.Concat(results, some)
	}
	return edit(replies[0], "response", func(response object) error {
		response[field] = encode(results)
		return nil
	})
}

func listIn[T any](o object, field string) (items []T, err error) {
	if o[field] == nil {
		return nil, nil
	}
	if err := json.Unmarshal(o[field], &items); err != nil {
		return nil, fmt.Errorf("cannot decode %s: %w", field, err)
	}
	return items, nil
}
