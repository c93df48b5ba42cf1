package state

import (
	"cmp"
	"errors"
	"slices"
)

// BlockType is a set of commands that can be disabled.
type BlockType string

// The blocks. Each stops what the one before it does, and more.
const (
	BlockDestroy BlockType = "BlockDestroy"
	BlockRemove  BlockType = "BlockRemove"
	BlockChange  BlockType = "BlockChange"
)

// BlockTypes lists the blocks, weakest first.
func BlockTypes() []BlockType { return []BlockType{BlockDestroy, BlockRemove, BlockChange} }

// SwitchBlockOn disables commands, with a message for whoever tries them. Juju 4
// does nothing if the block is on already. Read in its source.
func (s *State) SwitchBlockOn(block BlockType, message string) error {
	if !slices.Contains(BlockTypes(), block) {
		return NotValid.Errorf("block type %q not valid", string(block))
	}
	if _, on := s.Blocks[block]; !on || !s.Rules.FirstBlockMessage {
		s.Blocks[block] = message
	}
	return nil
}

// SwitchBlockOff undoes SwitchBlockOn.
func (s *State) SwitchBlockOff(block BlockType) error {
	if !slices.Contains(BlockTypes(), block) {
		return NotValid.Errorf("block type %q not valid", string(block))
	}
	delete(s.Blocks, block)
	return nil
}

// CheckBlocks refuses what the given block stops, if it or a stronger one is on.
// Seen on Juju.
func (s *State) CheckBlocks(weakest BlockType) error {
	all := BlockTypes()
	for _, block := range all[slices.Index(all, weakest):] {
		if message, on := s.Blocks[block]; on {
			return OperationBlocked.Errorf("%s", cmp.Or(message, "the operation has been blocked"))
		}
	}
	return nil
}

// CheckDestroy refuses the end of the model under any block, and if that would take
// persistent storage without leave. Read in Juju's source.
func (s *State) CheckDestroy(destroyStorage bool) error {
	if err := s.CheckBlocks(BlockDestroy); err != nil {
		return err
	}
	if !destroyStorage && slices.ContainsFunc(s.Storage, func(st *Storage) bool { return st.Detachable }) {
		return errors.New(`the model has persistent storage remaining: use "--destroy-storage"`)
	}
	return nil
}
