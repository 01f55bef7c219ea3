package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"io"
	"iter"

	"golang.org/x/image/webp"
)

const webpHeaderSize = 12

// IsAnimatedWebP reports whether a file that starts with head is a WebP of several frames.
func IsAnimatedWebP(head []byte) bool {
	const flags, animation = 20, 0x02
	return len(head) > flags && string(head[8:16]) == "WEBPVP8X" && head[flags]&animation != 0
}

// decodeWebP returns a still picture, or a frame of an animation whose canvas has some size.
func decodeWebP(file []byte, size image.Point) (stored image.Image, oneOfMany bool, err error) {
	if int64(binary.LittleEndian.Uint32(file[4:]))+8 > int64(len(file))+1 { // some writers leave out the last padding
		return nil, false, io.ErrUnexpectedEOF
	}
	if !IsAnimatedWebP(file) {
		stored, err = decodeWebPChunks(file[webpHeaderSize:], size)
		return stored, false, err
	}
	var frames [][]byte
	for name, body := range webpChunks(file[webpHeaderSize:]) {
		if name == "ANMF" && len(frames) < maxFrames {
			frames = append(frames, body)
		}
	}
	stored, err = still(size, func(yield func(frame, error) bool) {
		for _, body := range frames {
			if !yield(webpFrame(body, size)) {
				return
			}
		}
	})
	return stored, len(frames) > 1, err
}

// webpFrame decodes the body of an ANMF chunk.
func webpFrame(body []byte, canvas image.Point) (f frame, err error) {
	const headerSize, flags, erased, notBlended = 16, 15, 0x01, 0x02
	if len(body) < headerSize {
		return f, errMalformed
	}
	number := func(index int) int { return int(binary.LittleEndian.Uint32(body[3*index:]) & 0xFFFFFF) }
	f.area = image.Rect(0, 0, number(2)+1, number(3)+1).Add(image.Pt(2*number(0), 2*number(1)))
	if !f.area.In(image.Rectangle{Max: canvas}) {
		return f, errMalformed
	}
	f.isErased = body[flags]&erased != 0
	if body[flags]&notBlended != 0 {
		f.op = draw.Src
	}
	f.pixels, err = decodeWebPChunks(body[headerSize:], f.area.Size())
	return f, err
}

// decodeWebPChunks decodes the picture in some chunks by making a file of it alone, as the decoder reads no animation.
func decodeWebPChunks(chunks []byte, size image.Point) (image.Image, error) {
	const hasAlpha = 0x10
	header := make([]byte, 11)
	binary.LittleEndian.PutUint32(header[4:], uint32(size.X-1))
	binary.LittleEndian.PutUint32(header[7:], uint32(size.Y-1))
	var picture []byte
	if lossless := webpChunk(chunks, "VP8L"); lossless != nil {
		picture = appendChunk(nil, "VP8L", lossless)
	} else {
		if alpha := webpChunk(chunks, "ALPH"); alpha != nil {
			header[0], picture = hasAlpha, appendChunk(nil, "ALPH", alpha)
		}
		picture = appendChunk(picture, "VP8 ", webpChunk(chunks, "VP8 "))
	}
	file := appendChunk(nil, "RIFF", append(appendChunk([]byte("WEBP"), "VP8X", header[:10]), picture...))
	return webp.Decode(bytes.NewReader(file))
}

func appendChunk(chunks []byte, name string, body []byte) []byte {
	chunks = binary.LittleEndian.AppendUint32(append(chunks, name...), uint32(len(body)))
	return append(append(chunks, body...), make([]byte, len(body)%2)...)
}

// webpChunks yields the name and the body of each chunk. The last may be cut short.
func webpChunks(chunks []byte) iter.Seq2[string, []byte] {
	const header = 8
	return func(yield func(string, []byte) bool) {
		for rest := chunks; len(rest) >= header; {
			end := min(header+int64(binary.LittleEndian.Uint32(rest[4:])), int64(len(rest)))
			if !yield(string(rest[:4]), rest[header:end]) {
				return
			}
			rest = rest[min(end+end%2, int64(len(rest))):]
		}
	}
}

// webpChunk returns the body of the first chunk with a name, or nil.
func webpChunk(chunks []byte, wanted string) []byte {
	for name, body := range webpChunks(chunks) {
		if name == wanted {
			return body
		}
	}
	return nil
}
