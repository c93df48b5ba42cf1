package view

import (
	"bytes"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

func TestStallIsToldOnAnyOutput(t *testing.T) {
	blocked := func(unit string) ready.Pending {
		return ready.Pending{Reason: ready.Workload, Object: object.Unit(unit), Status: status.Blocked, Message: "sealed"}
	}
	lost := ready.Pending{Reason: ready.Agent, Object: object.Unit("db/0"), Status: "lost"}
	stall := ready.Stall{For: 5 * time.Minute, Progress: ready.Progress{Pending: []ready.Pending{lost, blocked("vault/0"), blocked("vault/1")}}}
	const text = `warning: no progress for 5 minutes, while waiting for:
  vault/0, which is blocked: sealed
  vault/1, which is blocked: sealed
  db/0, whose agent is lost
To count those workloads as ready, add --accept-status vault:blocked
`
	const event = `{"version":1,"event":"stalled","seconds":300,"for":["db/0, whose agent is lost","vault/0, which is blocked: sealed",` +
		`"vault/1, which is blocked: sealed"],"accept":"--accept-status vault:blocked"}` + "\n"
	for name, test := range map[string]struct {
		report   *Report
		out, log string
	}{
		"piped":      {report: &Report{Format: Text}, log: text},
		"quiet":      {report: &Report{Format: Text, Quiet: true}, log: text},
		"terminal":   {report: &Report{Format: Text, Size: func() (int, int) { return 80, 24 }}, log: text},
		"events":     {report: &Report{Format: JSON, Quiet: true}, out: event},
		"one object": {report: &Report{Format: JSON, Single: true}, log: text},
	} {
		var out, log bytes.Buffer
		test.report.Out, test.report.Log = New(&out, Options{}), New(&log, Options{})
		test.report.Stalled(stall)
		if out.String() != test.out || log.String() != test.log {
			t.Errorf("%s: got the output\n%s\nand the log\n%s", name, &out, &log)
		}
	}
}
