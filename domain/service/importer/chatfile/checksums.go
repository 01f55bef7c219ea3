package chatfile

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
)

const blockBytes = 64 << 10

// checksums has a CRC for each block of a text, and one for its end. They detect a file that changes between passes.
type checksums []uint32

// record adds to c as text is read.
func (c *checksums) record(text io.Reader) io.Reader {
	return &blockReader{text: text, check: func(sum uint32) error {
		*c = append(*c, sum)
		return nil
	}}
}

// verify returns a reader that fails before it gives any byte that differs from those recorded.
func (c checksums) verify(text io.Reader) io.Reader {
	return &blockReader{text: text, check: func(sum uint32) error {
		if len(c) == 0 || c[0] != sum {
			return errChanged()
		}
		c = c[1:]
		return nil
	}}
}

type blockReader struct {
	text  io.Reader
	check func(sum uint32) error
	block bytes.Buffer
}

func (r *blockReader) Read(p []byte) (int, error) {
	if r.block.Len() == 0 {
		_, err := io.CopyN(&r.block, r.text, blockBytes)
		if err == nil || errors.Is(err, io.EOF) {
			err = r.check(crc32.ChecksumIEEE(r.block.Bytes()))
		}
		if err != nil {
			r.block.Reset()
			return 0, err
		}
	}
	return r.block.Read(p)
}

func errChanged() error {
	return refuse("the file changed while it was being read").WithHint("Wait until it is fully saved or downloaded, then import it again.")
}
