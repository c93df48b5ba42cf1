package jujucli

import (
	"cmp"
	"fmt"

	"github.com/juju/gnuflag"
)

func status(flags *gnuflag.FlagSet) action {
	relations := flags.Bool("relations", false, "")
	format := formatFlag(flags, formatTabular, formatOneline, formatYAML, formatJSON)
	return func(c *client, _ []string) error {
		status, err := c.fullStatus()
		if err != nil {
			return err
		}
		switch format.name {
		case formatTabular:
			return c.writeStatusTables(status, *relations)
		case formatOneline:
			c.writeOneline(status)
			return nil
		}
		storage, err := c.storage()
		if err != nil {
			return err
		}
		return format.write(c.stdout, status.shown(c.controllerName, storage))
	}
}

func (c *client) writeStatusTables(s *fullStatus, relations bool) error {
	tables := []table{
		s.modelTable(c.controllerName), s.saasTable(), s.applicationTable(), s.unitTable(), s.machineTable(), s.offerTable(),
	}
	if relations {
		tables = append(tables, s.relationTable())
	}
	if err := writeTables(c.stdout, tables...); err != nil {
		return err
	}
	if len(s.Machines)+len(s.Applications)+len(s.RemoteApplications) == 0 {
		c.remarkf("\nModel %q is empty.", c.modelName)
	}
	return nil
}

func (c *client) writeOneline(s *fullStatus) {
	for _, u := range s.units() {
		address := cmp.Or(u.PublicAddress, u.Address)
		fmt.Fprintf(c.stdout, "%s- %s: %s (agent:%s, workload:%s)\n", u.indent, u.name, address, u.Agent.Status, u.Workload.Status)
	}
}
