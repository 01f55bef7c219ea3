package ggml

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/x448/float16"
)

// maxHeader is far more than the list of any Whisper model's tensors takes.
const maxHeader = 4 << 20

// tensor is an entry of a safetensors file.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int32  `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`

	// name is whisper.cpp's.
	name string
	data *io.SectionReader
}

// numberFormat is how a safetensors file stores one weight.
type numberFormat struct {
	size int
	read func([]byte) float32
}

var numberFormats = map[string]numberFormat{
	"F32":  {4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }},
	"F16":  {2, func(b []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(b)).Float32() }},
	"BF16": {2, func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) }},
}

// rename gives whisper.cpp's name for a tensor. Where two of these fit, the first counts.
var rename = strings.NewReplacer(
	"model.encoder.layer_norm", "encoder.ln_post", "model.decoder.layer_norm", "decoder.ln", "model.", "",
	"embed_positions.weight", "positional_embedding", "embed_tokens", "token_embedding", "layers", "blocks",
	"self_attn_layer_norm", "attn_ln", "encoder_attn_layer_norm", "cross_attn_ln", "final_layer_norm", "mlp_ln",
	"self_attn", "attn", "encoder_attn", "cross_attn",
	"q_proj", "query", "k_proj", "key", "v_proj", "value", "out_proj", "out", "fc1", "mlp.0", "fc2", "mlp.2",
).Replace

// listTensors reads the header of a safetensors file, and checks that the file holds all that it lists.
func listTensors(file *os.File) ([]tensor, error) {
	var length int64
	if err := binary.Read(file, binary.LittleEndian, &length); err != nil || length <= 0 || length > maxHeader {
		return nil, errors.New("it does not start with a list of tensors")
	}
	var entries map[string]tensor
	if err := json.NewDecoder(io.LimitReader(file, length)).Decode(&entries); err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	start := 8 + length
	var tensors []tensor
	for name, t := range entries {
		if !strings.HasPrefix(name, "model.") { // the metadata, and a copy of the token embedding
			continue
		}
		if size := t.size(); size <= 0 || size != t.Offsets[1]-t.Offsets[0] || t.Offsets[0] < 0 || t.Offsets[1] > info.Size()-start {
			return nil, fmt.Errorf("it lacks the weights of %q", name)
		}
		t.name = rename(name)
		t.data = io.NewSectionReader(file, start+t.Offsets[0], t.size())
		tensors = append(tensors, t)
	}
	if len(tensors) == 0 {
		return nil, errors.New("it has no tensor of a Whisper model")
	}
	slices.SortFunc(tensors, func(a, b tensor) int { return cmp.Compare(a.name, b.name) })
	return tensors, nil
}

// size is how many bytes the tensor takes, or 0 if it is of no shape or type that Whisper has.
func (t tensor) size() int64 {
	if len(t.Shape) == 0 || len(t.Shape) > 3 || slices.Min(t.Shape) <= 0 || slices.Max(t.Shape) > 1<<20 {
		return 0
	}
	size := int64(numberFormats[t.Type].size)
	for _, side := range t.Shape {
		size *= int64(side)
	}
	return size
}

// precision is what whisper.cpp expects of the tensor in a model of eight bits.
func (t tensor) precision() precision {
	switch {
	case len(t.Shape) == 1, strings.HasSuffix(t.name, "positional_embedding"):
		return single
	case len(t.Shape) == 3: // a convolution
		return half
	}
	return eightBits
}

func (t tensor) write(out *bufio.Writer) error {
	precision := t.precision()
	sides := slices.Clone(t.Shape)
	slices.Reverse(sides) // ggml lists the innermost first
	row := make([]float32, sides[0])
	if len(sides) == 1 && strings.HasPrefix(t.name, "encoder.conv") {
		sides = []int32{1, sides[0]}
	}
	put(out, []int32{int32(len(sides)), int32(len(t.name)), precision.number})
	put(out, sides)
	put(out, []byte(t.name))

	format := numberFormats[t.Type]
	in := bufio.NewReaderSize(t.data, 1<<18)
	stored := make([]byte, len(row)*format.size)
	var converted []byte
	for range t.size() / int64(len(stored)) {
		if _, err := io.ReadFull(in, stored); err != nil {
			return err
		}
		for i := range row {
			row[i] = format.read(stored[i*format.size:])
		}
		converted = precision.appendRow(converted[:0], row)
		if _, err := out.Write(converted); err != nil {
			return err
		}
	}
	return nil
}
