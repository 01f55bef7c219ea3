package chatfile

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/store/files"
)

// maxDirectoryBytes has room for MaxZipEntries long names.
const maxDirectoryBytes = 32 << 20

// zipEntries has the regular files of a zip by their paths. Nothing is unpacked to disk, so a path is only a key.
type zipEntries map[string]*zip.File

func openZip(ctx context.Context, file *os.File, size int64, opts source.Options) (*storage, error) {
	if size > MaxFileBytes {
		return nil, domain.Errorf(domain.TooLarge, "the zip is larger than the limit of %d GiB", MaxFileBytes>>30).WithHint(smallerHint)
	}
	entries, err := readDirectory(file, size)
	if err != nil {
		return nil, err
	}
	if err := checkContents(entries, size, opts.MaxUnpacked); err != nil {
		return nil, err
	}
	byPath := make(zipEntries, len(entries))
	for _, entry := range entries {
		if entry.Mode().IsRegular() {
			byPath[path.Clean(norm.NFC.String(strings.ReplaceAll(entry.Name, `\`, "/")))] = entry
		}
	}
	contents := listing{kind: "zip", title: opts.Title, files: slices.Collect(maps.Keys(byPath))}
	text, err := contents.findChat(ctx, byPath.open)
	if err != nil {
		return nil, err
	}
	if byPath[text].UncompressedSize64 > MaxTextBytes {
		return nil, errTextTooLarge()
	}
	return &storage{
		File: file, size: size, isZip: true, chatName: contents.chatName(text),
		held: contents.holdings(text), hasKnownTitle: isKnownTitle(path.Base(text)),
		openText: func() (io.ReadCloser, error) { return byPath.open(text) },
		openAttachment: func(name string) (io.ReadCloser, error) {
			return byPath.open(path.Join(path.Dir(text), norm.NFC.String(name)))
		},
	}, nil
}

func readDirectory(file io.ReaderAt, size int64) ([]*zip.File, error) {
	// archive/zip loads the whole directory before its entries can be counted.
	metered := &meteredReader{ReaderAt: file, metering: true}
	archive, err := zip.NewReader(metered, size)
	metered.metering = false
	switch {
	case metered.read > maxDirectoryBytes, archive != nil && len(archive.File) > MaxZipEntries:
		return nil, errTooManyFiles("zip")
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return nil, errDamagedZip(err)
	}
	return archive.File, nil
}

// meteredReader fails after maxDirectoryBytes while metering is set.
type meteredReader struct {
	io.ReaderAt
	metering bool
	read     int
}

func (m *meteredReader) ReadAt(p []byte, offset int64) (int, error) {
	if m.metering {
		m.read += len(p)
		if m.read > maxDirectoryBytes {
			return 0, io.ErrUnexpectedEOF
		}
	}
	return m.ReaderAt.ReadAt(p, offset)
}

// checkContents can trust the declared sizes, because archive/zip never reads past them.
func checkContents(entries []*zip.File, size, maxUnpacked int64) error {
	const encryptedFlag = 1
	limit := uint64(max(ExpansionAllowance, size*MaxExpansion))
	var unpacked uint64
	for _, entry := range entries {
		if entry.Flags&encryptedFlag != 0 {
			return refuse("the zip is encrypted").WithHint("Unzip it with its password, then import the folder.")
		}
		if entry.UncompressedSize64 > limit-unpacked {
			return domain.Errorf(domain.TooLarge, "the zip unpacks to more than the limit of %d times its size", MaxExpansion).
				WithHint("If you trust it, unzip it and import the folder.")
		}
		unpacked += entry.UncompressedSize64
	}
	if maxUnpacked > 0 && unpacked > uint64(maxUnpacked) {
		return domain.Errorf(domain.TooLarge, "the zip unpacks to more than the limit of %d MiB", maxUnpacked>>20).
			WithHint("If you trust it, save it and import it in a terminal.")
	}
	return nil
}

// findZipDamage reads the text to its checksum, since damage to a zip first shows as a fault in the text.
func (s *storage) findZipDamage(ctx context.Context) error {
	text, err := s.openText()
	if err != nil {
		return err
	}
	defer text.Close()
	_, err = io.Copy(io.Discard, files.WithContext(ctx, io.LimitReader(text, ExpansionAllowance)))
	return err
}

func (z zipEntries) open(name string) (io.ReadCloser, error) {
	entry, ok := z[name]
	if !ok {
		return nil, errNoAttachment
	}
	content, err := entry.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, refuse("the zip uses a kind of compression that wamcp cannot read").WithHint("Unzip it, then import the folder.")
	}
	if err != nil {
		return nil, errDamagedZip(err)
	}
	return zipContent{content}, nil
}

// zipContent reports a failed read as a damaged zip.
type zipContent struct{ io.ReadCloser }

func (z zipContent) Read(p []byte) (int, error) {
	n, err := z.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = errDamagedZip(err)
	}
	return n, err
}

func errDamagedZip(err error) error {
	return refuse("the zip is damaged or incomplete (%v)", err).WithHint("Copy or download it again, or export the chat again.")
}
