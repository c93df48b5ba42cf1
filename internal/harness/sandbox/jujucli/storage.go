package jujucli

import (
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func listStorage(c *client, _ []string) error {
	storage, err := c.storage()
	if err != nil {
		return err
	}
	if len(storage.Instances) == 0 {
		c.remarkf("No storage to display.")
	}
	t := table{{"Unit", "Storage ID", "Type", "Pool", "Size", "Status", "Message"}}
	for _, id := range sortedKeys(storage.Instances) {
		s, backing := storage.Instances[id], storage.backing(id)
		units := strings.Join(sortedKeys(s.Attachments.Units), ",")
		t.add(units, id, s.Kind, backing.Pool, formatSize(backing.Size), s.Status.Current, s.Status.Message)
	}
	return writeTables(c.stdout, t)
}

// formatSize prints a size as in "3.0 GiB" or "200 MiB", and zero as nothing.
func formatSize(mebibytes uint64) string {
	if mebibytes == 0 {
		return ""
	}
	size, units := float64(mebibytes), []string{"MiB", "GiB", "TiB", "PiB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	if size < 10 {
		return fmt.Sprintf("%.1f %s", size, units[0])
	}
	return fmt.Sprintf("%.0f %s", size, units[0])
}

// storageFlag collects each NAME=DIRECTIVE of --storage.
type storageFlag map[string]value.Storage

func (f storageFlag) String() string { return fmt.Sprint(map[string]value.Storage(f)) }

func (f storageFlag) Set(s string) (err error) {
	name, directive, _ := strings.Cut(s, "=")
	f[name], err = value.ParseStorage(directive)
	return err
}

func addStorage(c *client, args []string) error {
	type directive struct {
		Pool  string `json:"pool,omitempty"`
		Size  uint64 `json:"size,omitempty"`
		Count uint64 `json:"count,omitempty"`
	}
	type storageAddParams struct {
		Unit    string    `json:"unit"`
		Name    string    `json:"name"`
		Storage directive `json:"storage"`
	}
	name, text, _ := strings.Cut(args[1], "=")
	storage, err := value.ParseStorage(text)
	if err != nil {
		return usageError{err}
	}
	params := storageAddParams{value.UnitKind.Tag(args[0]), name, directive(storage)}
	return c.model.callBulk("Storage.AddToUnit", listOf("storages", params), nil)
}
