package document

import (
	"encoding/binary"
	"io"
	"strings"

	"github.com/richardlehane/mscfb"
)

// Compound is what the container of the older Office files holds. A newer file goes into one when it is given a password.
type Compound struct {
	// Format is "doc", "xls" or "ppt", and otherwise "".
	Format      string
	IsEncrypted bool
}

// InspectCompound reads a container's list of streams, and the start of the main one. It fails if they are damaged.
func InspectCompound(file io.ReaderAt) (c Compound, err error) {
	container, err := mscfb.New(file)
	if err != nil {
		return c, err
	}
	for _, stream := range container.File {
		if len(stream.Path) > 0 { // it belongs to an embedded object
			continue
		}
		var start []byte
		switch strings.ToLower(stream.Name) {
		case "encryptedpackage":
			return Compound{IsEncrypted: true}, nil
		case "worddocument":
			const flags, encrypted = 11, 1 // fEncrypted, in the FibBase of [MS-DOC]
			start, err = startOf(stream)
			c = Compound{"doc", item(start, flags)&encrypted != 0}
		case "workbook", "book":
			start, err = startOf(stream)
			c = Compound{"xls", hasFilePass(start)}
		case "current user":
			const token, encrypted = 12, "\xDF\xC4\xD1\xF3" // headerToken, in the CurrentUserAtom of [MS-PPT]
			start, err = startOf(stream)
			c.IsEncrypted = c.IsEncrypted || strings.HasPrefix(string(start[min(token, len(start)):]), encrypted)
		case "powerpoint document":
			c.Format = "ppt"
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

func startOf(stream *mscfb.File) ([]byte, error) {
	start := make([]byte, min(stream.Size, 128))
	_, err := io.ReadFull(stream, start)
	return start, err
}

// hasFilePass looks among a workbook's first records for the one after which all are encrypted.
func hasFilePass(records []byte) bool {
	const filePass, header = 0x2F, 4
	for len(records) >= header {
		if binary.LittleEndian.Uint16(records) == filePass {
			return true
		}
		records = records[min(header+int(binary.LittleEndian.Uint16(records[2:])), len(records)):]
	}
	return false
}
