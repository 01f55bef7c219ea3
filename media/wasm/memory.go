// Package wasm holds the memory of the libraries that run as WebAssembly.
package wasm

import (
	"github.com/tetratelabs/wazero/experimental"
	"github.com/wasilibs/wazero-helpers/allocator"
)

// Memory gives modules memory that grows in place. wazero's own is copied as it grows, and takes four times the limit on the way there.
type Memory struct{ held []experimental.LinearMemory }

// Allocate implements [experimental.MemoryAllocator].
func (m *Memory) Allocate(capacity, limit uint64) experimental.LinearMemory {
	memory := allocator.NewNonMoving().Allocate(capacity, limit)
	m.held = append(m.held, memory)
	return heldMemory{memory}
}

// Release gives back the memory of modules that will not be called again.
func (m *Memory) Release() {
	for _, memory := range m.held {
		memory.Free()
	}
	m.held = nil
}

// heldMemory outlasts its module, which wazero closes in the middle of a call when time runs out. To read freed memory would end the process.
type heldMemory struct{ experimental.LinearMemory }

// Free implements [experimental.LinearMemory].
func (heldMemory) Free() {}
