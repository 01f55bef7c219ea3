package speech

import (
	"net/http"
	"strings"
	"testing"

	"wamcp/tests/need"
)

// This is how macOS gets its engine, here with Linux's micromamba. It downloads from conda-forge.
func TestAnEngineThroughMicromamba(t *testing.T) {
	_, model := need.Speech(t, "tiny")
	r := newRig(t)
	build := Builds("darwin/arm64")[0]
	micromamba := &build.Archives[0].File
	*micromamba = File{strings.Replace(micromamba.URL, "osx-arm64", "linux-64", 1), 6_647_388, "4ae6e5cdff233616c94d4bb69cf77a572d67b0b227073de12c3aa0ff23795ded"}
	r.Builds, r.Web = []Build{build}, http.DefaultClient
	r.succeeds(Choice{From: model}, "")
	r.Builds = nil // it still runs from where it was moved to
	r.succeeds(Choice{From: model}, "")
}
