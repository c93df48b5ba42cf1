package savedstatus_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/savedstatus"
)

// BenchmarkParse reads machines with a unit each. Cost is linear if ns/machine
// is about the same at both sizes.
func BenchmarkParse(b *testing.B) {
	for _, format := range []string{"json", "yaml"} {
		for _, machines := range []int{2_000, 20_000} {
			b.Run(fmt.Sprintf("%s/%d", format, machines), func(b *testing.B) {
				data := largeStatus(b, format, machines)
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					s, err := parse(data, nil)
					if err != nil || len(s.Machines) != machines {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*machines), "ns/machine")
			})
		}
	}
}

// BenchmarkAtTheLimits reads the costliest kinds of file that the limits allow,
// each padded to the full size. It reports all the memory that the process has
// taken from the system, which never falls, so run one kind at a time to compare them.
func BenchmarkAtTheLimits(b *testing.B) {
	for _, kind := range []struct {
		name, open, item, end string
		valuesPerItem         int
	}{
		{"json machines", `{"model":{"name":"m"},"machines":{`, `"%d":{},`, `"0":{}},"padding":"%s"}`, 2},
		{"json applications", `{"model":{"name":"m"},"applications":{`, `"a%d":{},`, `"a":{}},"padding":"%s"}`, 2},
		{"json units", `{"model":{"name":"m"},"applications":{"a":{"units":{`, `"a/%d":{},`, `"a/0":{}}}},"padding":"%s"}`, 2},
		{"json relations", `{"model":{"name":"m"},"applications":{"a":{"relations":{"e":[`, `"a%d",`, `"a"]}}},"padding":"%s"}`, 1},
		{"yaml machines", "model: {name: m}\nmachines:\n", "  %d: {}\n", "padding: %s", 2},
		{"yaml keys", "model: {name: m}\nmachines: {", "%d,", "}\npadding: %s", 1},
	} {
		b.Run(kind.name, func(b *testing.B) {
			data := []byte(kind.open)
			for i := range savedstatus.MaxValues/kind.valuesPerItem - 10 {
				data = fmt.Appendf(data, kind.item, i+1)
			}
			data = fmt.Appendf(data, kind.end, strings.Repeat("x", savedstatus.MaxSize-len(data)-len(kind.end)))
			runtime.GC()
			for b.Loop() {
				// The limit on machines and applications applies only once the file is decoded.
				if _, err := parse(data, nil); err != nil && !strings.Contains(err.Error(), "machines and applications") {
					b.Fatal(err)
				}
			}
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			b.ReportMetric(float64(stats.Sys>>20), "peak-MiB")
		})
	}
}

// largeStatus has all the fields that Juju prints for a machine on MAAS and its unit.
func largeStatus(b *testing.B, format string, count int) []byte {
	type fields = map[string]any
	status := func(current string) fields {
		return fields{"current": current, "since": "01 Dec 2026 10:00:00Z", "version": "3.6.11"}
	}
	machines, units := fields{}, fields{}
	for i := range count {
		id, address := fmt.Sprint(i), fmt.Sprintf("10.0.%d.%d", i/256, i%256)
		machines[id] = fields{
			"juju-status": status("started"), "machine-status": status("running"), "modification-status": status("idle"),
			"hostname": "node-" + id, "display-name": "node-" + id, "dns-name": address, "ip-addresses": []string{address}, "instance-id": "x" + id,
			"base":               fields{"name": "ubuntu", "channel": "22.04"},
			"network-interfaces": fields{"eth0": fields{"ip-addresses": []string{address}, "mac-address": "00:16:3e:00:00:01", "space": "oam", "is-up": true}},
			"constraints":        "arch=amd64", "hardware": "arch=amd64 cores=8 mem=16384M tags=ssd availability-zone=az1",
		}
		units["db/"+id] = fields{"juju-status": status("idle"), "workload-status": status("active"), "machine": id, "public-address": address}
	}
	marshal := json.Marshal
	if format == "yaml" {
		marshal = yaml.Marshal
	}
	data, err := marshal(fields{"model": fields{"name": "large"}, "machines": machines, "applications": fields{"db": fields{"charm": "db", "units": units}}})
	if err != nil {
		b.Fatal(err)
	}
	return data
}
