package exports

import (
	"bytes"
	"io"
	"path"
	"path/filepath"
	"strings"
)

// CopyTo copies an export into a folder, or under a document's new name, with a manifest of its own.
// Volumes add their numbers to that name. The folder of attachments keeps its name, which documents refer to.
// If it fails, the files at the destination are as they were.
func (r Result) CopyTo(d Destination) (Result, error) {
	manifest := r.Manifest().Path
	files, err := readManifest(manifest)
	if err != nil {
		return r, err
	}
	oldName := strings.TrimSuffix(filepath.Base(manifest), manifestExtension)
	target, err := d.resolve(oldName)
	if err != nil {
		return r, err
	}
	c := copier{from: folder(filepath.Dir(manifest)), to: folder(filepath.Dir(target)), oldName: oldName, newName: filepath.Base(target), volumes: r.Volumes}
	earlier, _ := readManifest(target + manifestExtension) // an unreadable manifest lists nothing
	tx, err := newTransaction(c.to, d.Replace)
	if err != nil {
		return r, err
	}
	defer tx.close()

	var staged []File
	for i, file := range files {
		if c.to.sharesAttachment(file) {
			files[i], err = c.to.withSize(file)
		} else {
			files[i], err = c.copy(tx.staging, file)
			staged = append(staged, files[i])
		}
		if err != nil {
			return r, err
		}
	}
	if err := tx.staging.writeManifest(c.newName, files, &r); err != nil {
		return r, err
	}
	stale, err := c.staleFiles(earlier, files)
	if err != nil {
		return r, err
	}
	if err := tx.commit(append(staged, r.Manifest()), stale); err != nil {
		return r, err
	}
	c.to.locate(&r)
	return r, nil
}

// sharesAttachment reports whether file is an attachment that f already holds, as it does after another export of the chat.
func (f folder) sharesAttachment(file File) bool { return isAttachment(file) && f.holds(file) }

func isAttachment(file File) bool { return strings.HasSuffix(path.Dir(file.Path), originalsSuffix) }

// copier copies the files of a document that may get another name.
type copier struct {
	from, to         folder
	oldName, newName string
	volumes          int
}

// rename returns the name of a file's copy.
func (c copier) rename(name string) string {
	if !belongsTo(c.oldName, name) {
		return name
	}
	oldStem, oldExtension := splitName(c.oldName)
	newStem, newExtension := splitName(c.newName)
	return newStem + strings.Replace(strings.TrimPrefix(name, oldStem), oldExtension, newExtension, 1)
}

func (c copier) copy(into folder, file File) (File, error) {
	name := c.rename(file.Path)
	source := c.from.path(file.Path)
	relink := formatOfFile(file.Path).relink
	if c.volumes == 0 || name == file.Path || relink == nil {
		return into.copy(name, source, file.SHA256)
	}
	var volume bytes.Buffer
	if err := copyChecked(&volume, source, file.SHA256); err != nil {
		return File{}, err
	}
	return into.create(name, func(w io.Writer) error { return relink(w, volume.Bytes(), c.oldName, c.newName) })
}

// staleFiles names the files of the export being replaced that the new one lacks, such as a last volume, which
// could be mistaken for part of it. A file stays if it has been changed since, or if another export there lists it.
func (c copier) staleFiles(earlier, files []File) (stale []string, err error) {
	if len(earlier) == 0 {
		return nil, nil
	}
	isNeeded, err := listedIn(string(c.to), c.newName+manifestExtension)
	for _, file := range files {
		isNeeded[file.Path] = true
	}
	for _, file := range earlier {
		isOurs := belongsTo(c.newName, file.Path) || isAttachment(file)
		if isOurs && !isNeeded[file.Path] && c.to.holds(file) {
			stale = append(stale, file.Path)
		}
	}
	return stale, err
}
