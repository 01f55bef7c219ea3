package ggml

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"
)

const testConfig = `{"model_type": "whisper", "vocab_size": 51865, "d_model": 32, "max_source_positions": 1500, "encoder_attention_heads": 2,
	"encoder_layers": 3, "max_target_positions": 448, "decoder_attention_heads": 4, "decoder_layers": 5, "num_mel_bins": 80}`

// ramp is the weights of every tensor in a test's model.
func ramp() (weights []float32) {
	for i := range 64 {
		weights = append(weights, float32(i-20)/8)
	}
	return weights
}

// invent writes a model of a few tensors. Whether whisper.cpp loads a converted model is tested with a real one, in tests/.
func invent(t *testing.T, replaced map[string]string) string {
	t.Helper()
	header := `{"__metadata__": {"format": "pt"},
		"model.decoder.layers.2.encoder_attn.k_proj.weight": {"dtype": "F32", "shape": [2, 32], "data_offsets": [0, 256]},
		"model.decoder.layers.2.encoder_attn_layer_norm.bias": {"dtype": "F16", "shape": [64], "data_offsets": [256, 384]},
		"model.encoder.conv1.bias": {"dtype": "F32", "shape": [64], "data_offsets": [0, 256]},
		"model.encoder.conv1.weight": {"dtype": "F32", "shape": [4, 8, 2], "data_offsets": [0, 256]},
		"model.encoder.embed_positions.weight": {"dtype": "F16", "shape": [2, 32], "data_offsets": [256, 384]},
		"proj_out.weight": {"dtype": "F32", "shape": [2, 32], "data_offsets": [0, 256]}}`
	weights := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	files := map[string]string{
		ConfigFile: testConfig, VocabularyFile: `{"ĠnÃ£o": 1, "!": 0}`, WeightsFile: string(appendHalves(appendSingles(weights, ramp()), ramp())),
	}
	dir := t.TempDir()
	for name, content := range files {
		if other, isReplaced := replaced[name]; isReplaced {
			content = strings.ReplaceAll(other, "CUT", content[:len(content)-1])
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func take[T any](t *testing.T, from *bytes.Buffer, count int32) []T {
	t.Helper()
	values := make([]T, count)
	if err := binary.Read(from, binary.LittleEndian, values); err != nil {
		t.Fatal(err)
	}
	return values
}

// takeWeights reads the 64 weights of a tensor of one of ggml's types.
func takeWeights(t *testing.T, from *bytes.Buffer, kind int32) (weights []float32) {
	switch kind {
	case 0:
		return take[float32](t, from, 64)
	case 1:
		for _, weight := range take[float16.Float16](t, from, 64) {
			weights = append(weights, weight.Float32())
		}
	default:
		for range 2 {
			scale := take[float16.Float16](t, from, 1)[0].Float32()
			for _, steps := range take[int8](t, from, 32) {
				weights = append(weights, scale*float32(steps))
			}
		}
	}
	return weights
}

func TestConvert(t *testing.T) {
	var model bytes.Buffer
	if err := Convert(t.Context(), &model, invent(t, nil)); err != nil {
		t.Fatal(err)
	}
	if got, want := take[int32](t, &model, 14), []int32{0x67676d6c, 51865, 1500, 32, 2, 3, 448, 32, 4, 5, 80, 2007, 80, 201}; !slices.Equal(got, want) {
		t.Fatalf("the header is %v", got)
	}
	// These two are in the filters that OpenAI publishes with the models.
	if filters := take[float32](t, &model, 80*201); math.Abs(float64(filters[1])-0.02486259) > 1e-7 || math.Abs(float64(filters[80*201-2])-0.00044876) > 1e-7 {
		t.Errorf("the filters start with %v and end with %v", filters[:3], filters[80*201-3:])
	}
	var got []string
	for range take[int32](t, &model, 1)[0] {
		got = append(got, string(take[byte](t, &model, take[int32](t, &model, 1)[0])))
	}
	for model.Len() > 0 {
		head := take[int32](t, &model, 3)
		sides, name := take[int32](t, &model, head[0]), take[byte](t, &model, head[1])
		got = append(got, fmt.Sprintf("%s %v type %d", name, sides, head[2]))
		if weights := takeWeights(t, &model, head[2]); !slices.EqualFunc(weights, ramp(), func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.025 }) {
			t.Errorf("%s has the weights %v", name, weights)
		}
	}
	want := []string{"!", " não", "decoder.blocks.2.cross_attn.key.weight [32 2] type 8", "decoder.blocks.2.cross_attn_ln.bias [64] type 0",
		"encoder.conv1.bias [1 64] type 0", "encoder.conv1.weight [2 8 4] type 1", "encoder.positional_embedding [32 2] type 0"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWrongFilesAreNamed(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{WeightsFile, "CUT", "model.safetensors is damaged or incomplete"},
		{WeightsFile, "version https://git-lfs.github.com/spec/v1\n", "model.safetensors is damaged or incomplete"},
		{ConfigFile, `{"model_type": "bert"}`, "not that of a Whisper model"},
		{ConfigFile, strings.Replace(testConfig, "51865", "51864", 1), "only English"},
		{VocabularyFile, "CUT", "vocab.json is damaged"},
		{VocabularyFile, `{"a": 7}`, "skips token numbers"},
	} {
		var model bytes.Buffer
		err := Convert(t.Context(), &model, invent(t, map[string]string{c.file: c.content}))
		if err == nil || !strings.Contains(err.Error(), c.want) || model.Len() > 0 {
			t.Errorf("%s as %q: got %v after %d bytes", c.file, c.content, err, model.Len())
		}
	}
}
