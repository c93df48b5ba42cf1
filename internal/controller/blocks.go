package controller

import (
	"context"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// blocks reads which commands are disabled. A gateway to a controller need not
// offer the call, and then the controller's own refusal is left to tell.
func (r Reader) blocks(ctx context.Context) (model.Blocks, error) {
	if r.server().FacadeVersion("Block") == 0 {
		return model.Blocks{}, nil
	}
	listed, err := r.api().Blocks(ctx)
	if err != nil {
		return model.Blocks{}, fmt.Errorf("cannot list the disabled commands: %w", err)
	}
	var blocks model.Blocks
	for _, b := range listed {
		switch b.Type {
		case api.BlockChange:
			blocks.Changes = &model.Block{Message: b.Message}
		case api.BlockRemove:
			blocks.Removals = &model.Block{Message: b.Message}
		}
	}
	return blocks, nil
}
