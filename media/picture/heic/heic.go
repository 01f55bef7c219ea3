// Package heic decodes HEIC photos with libheif, which runs as WebAssembly and can reach no file, socket or output.
package heic

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"image"
	"io"
	"slices"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"wamcp/media/mp4"
	"wamcp/media/wasm"
)

// maxMemory is 1 GiB, in pages of WebAssembly memory.
const maxMemory = 1 << 14

// ErrRefused is for a file that libheif did not decode. It gives no reason.
var ErrRefused = errors.New("libheif refused the file")

type library struct {
	runtime wazero.Runtime
	code    wazero.CompiledModule
}

// compile runs for the first photo, and its result lasts as long as the process.
var compile = sync.OnceValues(func() (l library, err error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return l, err
	}
	binary, err := io.ReadAll(unpacked)
	if err != nil {
		return l, err
	}
	// Code that can be stopped is some times slower, but other code would hold up Go's collector, and so the whole process.
	ctx := context.Background()
	l.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCloseOnContextDone(true).WithMemoryLimitPages(maxMemory))
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, l.runtime); err != nil {
		return l, err
	}
	l.code, err = l.runtime.CompileModule(ctx, binary)
	return l, err
})

// Photo is the main picture of a HEIC file, open in a libheif of its own.
type Photo struct {
	// Size is that of the picture once it is turned, mirrored and cropped as the file says.
	Size image.Point

	module api.Module
	memory wasm.Memory
	// file and facts are addresses in the module's memory.
	file, fileLength, facts uint64
	greyBits                int
}

// The facts that libheif writes about a picture, each a 32-bit number at this offset.
const (
	widthFact = 4 * iota
	heightFact
	colourSpaceFact
	chromaFact
	premultipliedFact
	factsLength
)

// Open reads a file's description of its main picture. The caller closes the Photo.
func Open(ctx context.Context, file []byte) (*Photo, error) {
	l, err := compile()
	if err != nil {
		return nil, err
	}
	p := &Photo{fileLength: uint64(len(file))}
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize")
	if p.module, err = l.runtime.InstantiateModule(experimental.WithMemoryAllocator(ctx, &p.memory), l.code, config); err != nil {
		p.memory.Release()
		return nil, err
	}
	if err := p.describe(ctx, file); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close frees the photo's memory.
func (p *Photo) Close() {
	_ = p.module.Close(context.Background())
	p.memory.Release()
}

func (p *Photo) describe(ctx context.Context, file []byte) (err error) {
	if p.facts, err = p.call(ctx, "malloc", factsLength+p.fileLength); err != nil {
		return err
	}
	p.file = p.facts + factsLength
	inside, _ := p.module.Memory().Read(uint32(p.file), uint32(p.fileLength))
	copy(inside, file)
	// This build takes only Apple's brands, and hands over samples in the layout that the file declares, which it
	// converts to if it has to. So a file is declared to be an iPhone's: 8 bits, with colour at half size.
	p.greyBits = mp4.DeclareCommonHEIC(inside)
	if err := p.decode(ctx, 0); err != nil {
		return err
	}
	p.Size = image.Pt(p.fact(widthFact), p.fact(heightFact))
	return nil
}

// samples decodes the picture, whose planes have some length in all.
func (p *Photo) samples(ctx context.Context, length int) ([]byte, error) {
	address, err := p.call(ctx, "malloc", uint64(length))
	if err != nil {
		return nil, err
	}
	if err := p.decode(ctx, address); err != nil {
		return nil, err
	}
	planes, isInside := p.module.Memory().Read(uint32(address), uint32(length))
	if !isInside {
		return nil, ErrRefused
	}
	return slices.Clone(planes), nil
}

// decode writes the facts and, unless planes is zero, the samples at that address.
func (p *Photo) decode(ctx context.Context, planes uint64) error {
	var onlyFacts uint64
	if planes == 0 {
		onlyFacts = 1
	}
	_, err := p.call(ctx, "decode", p.file, p.fileLength, onlyFacts,
		p.facts+widthFact, p.facts+heightFact, p.facts+colourSpaceFact, p.facts+chromaFact, p.facts+premultipliedFact, planes)
	return err
}

func (p *Photo) fact(offset uint64) int {
	value, _ := p.module.Memory().ReadUint32Le(uint32(p.facts + offset))
	return int(value)
}

// call runs a function that returns zero if it fails.
func (p *Photo) call(ctx context.Context, name string, args ...uint64) (uint64, error) {
	results, err := p.module.ExportedFunction(name).Call(ctx, args...)
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case err != nil || uint32(results[0]) == 0:
		return 0, ErrRefused
	}
	return uint64(uint32(results[0])), nil
}
