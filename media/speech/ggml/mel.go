package ggml

import "math"

// Whisper hears up to 8 kHz, through a Fourier transform of 400 samples.
const (
	highestHertz = 8000
	spectrumBins = 201
)

// Slaney's mel scale is linear up to 1 kHz, and logarithmic from there.
const (
	kneeHertz = 1000
	kneeMel   = 15
)

var logStep = math.Log(6.4) / 27

// melFilters returns the triangles, each of the same area, that sum a spectrum into bands.
// They are computed because the files of the newer models do not have them.
func melFilters(bands int) []float32 {
	highestMel := kneeMel + math.Log(highestHertz/kneeHertz)/logStep
	edge := func(i int) float64 { return hertzOf(highestMel * float64(i) / float64(bands+1)) }
	var filters []float32
	for band := range bands {
		low, middle, high := edge(band), edge(band+1), edge(band+2)
		for bin := range spectrumBins {
			hertz := float64(bin) * highestHertz / (spectrumBins - 1)
			height := max(0, min((hertz-low)/(middle-low), (high-hertz)/(high-middle)))
			filters = append(filters, float32(height*2/(high-low)))
		}
	}
	return filters
}

func hertzOf(mel float64) float64 {
	if mel < kneeMel {
		return mel * kneeHertz / kneeMel
	}
	return kneeHertz * math.Exp(logStep*(mel-kneeMel))
}
