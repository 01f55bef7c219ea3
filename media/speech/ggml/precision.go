package ggml

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/x448/float16"
)

// precision is a way of storing weights.
type precision struct {
	// number is ggml's for it.
	number    int32
	appendRow func(out []byte, row []float32) []byte
}

var (
	single    = precision{0, appendSingles}
	half      = precision{1, appendHalves}
	eightBits = precision{8, appendBlocks}
)

// eightBitModel is how a model says that its matrices are Q8_0, in version 2 of ggml's quantised formats.
const eightBitModel = 2007

func appendSingles(out []byte, row []float32) []byte {
	for _, weight := range row {
		out = binary.LittleEndian.AppendUint32(out, math.Float32bits(weight))
	}
	return out
}

func appendHalves(out []byte, row []float32) []byte {
	for _, weight := range row {
		out = binary.LittleEndian.AppendUint16(out, float16.Fromfloat32(weight).Bits())
	}
	return out
}

// blockSize is how many weights of eight bits share a scale.
const blockSize = 32

func appendBlocks(out []byte, row []float32) []byte {
	for block := range slices.Chunk(row, blockSize) {
		var largest float32
		for _, weight := range block {
			largest = max(largest, weight, -weight)
		}
		scale := largest / math.MaxInt8
		out = appendHalves(out, []float32{scale})
		for _, weight := range block {
			var steps int8
			if scale != 0 {
				steps = int8(math.Round(float64(weight / scale)))
			}
			out = append(out, byte(steps))
		}
	}
	return out
}
