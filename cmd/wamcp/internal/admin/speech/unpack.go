package speech

import (
	"archive/tar"
	"archive/zip"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// unpacker writes an archive's entries. Its root keeps them all inside one folder.
type unpacker struct {
	Archive
	root *os.Root
}

// unpack puts the entries of an archive, which was downloaded to the path source, in the folder dir.
func unpack(a Archive, source, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	u := unpacker{a, root}
	switch path.Ext(a.URL) {
	case ".bz2":
		return u.fromTar(bzip2.NewReader(file))
	case ".gz":
		content, err := gzip.NewReader(file)
		if err != nil {
			return err
		}
		return u.fromTar(content)
	}
	zipped, err := zip.NewReader(file, a.Bytes)
	if err != nil {
		return err
	}
	if name, isConda := strings.CutSuffix(a.name(), ".conda"); isConda {
		return u.fromConda(zipped, name)
	}
	return u.fromZip(zipped)
}

// fromConda reads a conda package, which is a zip with the files in one compressed tar and their description in another.
func (u unpacker) fromConda(zipped *zip.Reader, name string) error {
	compressed, err := zipped.Open("pkg-" + name + ".tar.zst")
	if err != nil {
		return err
	}
	defer compressed.Close()
	content, err := zstd.NewReader(compressed)
	if err != nil {
		return err
	}
	defer content.Close()
	return u.fromTar(content)
}

func (u unpacker) fromZip(zipped *zip.Reader) error {
	return fs.WalkDir(zipped, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := zipped.Open(name)
		if err != nil {
			return err
		}
		defer content.Close()
		return u.place(name, func(target string) error { return u.write(target, content) })
	})
}

func (u unpacker) fromTar(content io.Reader) error {
	entries := tar.NewReader(content)
	for {
		entry, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
		case entry.Typeflag == tar.TypeReg:
			err = u.place(entry.Name, func(target string) error { return u.write(target, entries) })
		case entry.Typeflag == tar.TypeSymlink:
			err = u.place(entry.Name, func(target string) error { return u.root.Symlink(entry.Linkname, target) })
		}
		if err != nil {
			return err
		}
	}
}

// place calls create with the path for an entry, if that is among those wanted.
func (u unpacker) place(name string, create func(target string) error) error {
	rest, isWanted := strings.CutPrefix(path.Clean("/"+name), strings.TrimSuffix("/"+u.From, "/")+"/")
	if !isWanted {
		return nil
	}
	target := path.Join(u.To, rest)
	if err := u.root.MkdirAll(path.Dir(target), 0o700); err != nil {
		return err
	}
	if err := create(target); err != nil {
		return fmt.Errorf("unpacking %s: %w", u.name(), err)
	}
	return nil
}

func (u unpacker) write(target string, content io.Reader) error {
	file, err := u.root.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
