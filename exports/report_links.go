package exports

import (
	"path/filepath"

	"wamcp/domain"
)

// Links makes the addresses at which a client that cannot open a path gets an export.
type Links interface {
	// ExportURL takes the file's name within the export, with forward slashes.
	ExportURL(job domain.JobID, name string) string
	ZipURL(job domain.JobID) string
}

// LinkedReport is a [Report] with room for links. It is never stored.
type LinkedReport struct {
	Heading
	*LinkedResult
	Outcome
}

// LinkedResult is a [Result] with room for links.
type LinkedResult struct {
	ExportID domain.ExportID `json:"export_id"`
	Files    []LinkedFile    `json:"files"`
	// ZipURL gives all the files at once.
	ZipURL string `json:"zip_url,omitempty"`
	Totals
}

// LinkedFile is a [File] with room for its link.
type LinkedFile struct {
	File
	URL string `json:"url,omitempty"`
}

// WithLinks returns a copy of the report, which has links unless links is nil.
func (r Report) WithLinks(links Links) LinkedReport {
	if r.Result == nil {
		return LinkedReport{Heading: r.Heading, Outcome: r.Outcome}
	}
	result := &LinkedResult{ExportID: r.ExportID, Totals: r.Totals}
	for _, file := range r.Files {
		linked := LinkedFile{File: file}
		name, err := filepath.Rel(filepath.Dir(r.Manifest().Path), file.Path)
		if links != nil && err == nil {
			linked.URL = links.ExportURL(r.JobID, filepath.ToSlash(name))
		}
		result.Files = append(result.Files, linked)
	}
	if links != nil {
		result.ZipURL = links.ZipURL(r.JobID)
	}
	return LinkedReport{r.Heading, result, r.Outcome}
}
