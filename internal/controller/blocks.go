package controller

import (
	"context"
	"fmt"

	"github.com/juju/juju/api/client/block"
	coremodel "github.com/juju/juju/core/model"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// blocks reads which commands are disabled. A gateway to a controller need not
// offer the call, and then the controller's own refusal is left to tell.
func (r Reader) blocks(ctx context.Context) (model.Blocks, error) {
	conn := r.conn(ctx)
	if conn.BestFacadeVersion("Block") == 0 {
		return model.Blocks{}, nil
	}
	listed, err := block.NewClient(conn).List()
	if err != nil {
		return model.Blocks{}, fmt.Errorf("cannot list the disabled commands: %w", err)
	}
	var blocks model.Blocks
	for _, b := range listed {
		switch b.Type {
		case string(coremodel.BlockChange):
			blocks.Changes = &model.Block{Message: b.Message}
		case string(coremodel.BlockRemove):
			blocks.Removals = &model.Block{Message: b.Message}
		}
	}
	return blocks, nil
}
