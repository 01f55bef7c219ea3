package heic

import (
	_ "unsafe" // for go:linkname

	_ "github.com/gen2brain/heic" // for packed
)

// packed is libheif 1.18.2 with libde265 1.0.15, compiled to WebAssembly and gzipped, which that module embeds and does not export.
// This package relies on the signature of decode in the module's lib/heif.c, and on how that libheif pads its rows.
//
// The module's own Decode is never called, nor image.Decode, with which it registers: it prefers the system's libheif,
// gives the decoder our stdout, and sets no limit of time or memory. The build tag nodynamic keeps it from loading that library at start.
//
//go:linkname packed github.com/gen2brain/heic.heifWasm
var packed []byte
