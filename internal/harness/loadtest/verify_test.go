package loadtest_test

import (
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
)

const sound = `
default-base: ubuntu@24.04
saas: {logs: {url: "cos:admin/cos.loki"}}
machines: {"0": {base: ubuntu@22.04}}
applications:
  db: {charm: db, channel: stable, revision: 7, num_units: 1, to: ["0"], storage: {data: 1G}, resources: {tools: 3}}
  own: {charm: "local:own-2"}
relations: [[db, logs]]
---
applications:
  db: {offers: {shared: {endpoints: [sql]}}, exposed-endpoints: {sql: {expose-to-cidrs: [10.0.0.0/8]}}}
`

func verify(text string) error {
	plain, err := loadtest.ReadPlain(text)
	if err != nil {
		return err
	}
	return plain.Verify()
}

func TestVerifyRefusesWhatJujuDoes(t *testing.T) {
	if err := verify(sound); err != nil {
		t.Fatal(err)
	}
	for old, faulty := range map[string]string{
		"ubuntu@24.04": "noble", "ubuntu@22.04": "ubuntu@", "cos.loki": "loki", "logs": "Logs", `"0"`: `"00"`,
		"charm: db": "charm: db-7", "channel: stable, ": "", "revision: 7": "revision: -1", "num_units: 1": "num_units: 0",
		`to: ["0"]`: "to: [new]", "data": "Data", "tools: 3": "tools: 1.5", "shared": "shared_1", "[sql]": "[SQL]", "/8": "",
		"[db, logs]": "[db, db]", "own: {": "logs: {", "storage:": "expose: true, storage:", "resources: {tools: 3}": "offers: {a: {endpoints: [b]}}",
	} {
		if verify(strings.ReplaceAll(sound, old, faulty)) == nil {
			t.Errorf("it takes %q in place of %q", faulty, old)
		}
	}
}
