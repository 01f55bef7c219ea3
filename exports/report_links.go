package exports

import "wamcp/domain"

// Links makes the addresses at which a client that cannot open a path gets an export.
type Links interface {
	// ExportURL takes the file's name within the export, with forward slashes.
	ExportURL(job domain.JobID, name string) string
	ZipURL(job domain.JobID) string
}

// LinkedReport is a [Report] with room for links. It is never stored.
type LinkedReport struct {
	Heading
	// Asked is set until there is a result, unless the export is simply of whole chats that Heading names.
	Asked *Asked `json:"asked,omitempty"`
	*LinkedResult
	Outcome
}

// Asked tells apart the exports that have no result to go by, such as two schedules.
type Asked struct {
	Dossier    []domain.Chat `json:"chats,omitempty"`
	IsExcerpt  bool          `json:"selection,omitempty"`
	Query      string        `json:"query,omitempty"`
	IsRedacted bool          `json:"redacted,omitempty"`
}

func (h Heading) asked() *Asked {
	asked := Asked{h.Dossier, h.Request.IsExcerpt(), h.Request.Query, !h.Request.Redact.IsZero()}
	if asked.Dossier == nil && !asked.IsExcerpt && !asked.IsRedacted {
		return nil
	}
	return &asked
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
		return LinkedReport{Heading: r.Heading, Asked: r.asked(), Outcome: r.Outcome}
	}
	result := &LinkedResult{ExportID: r.ExportID, Totals: r.Totals}
	for _, file := range r.Files {
		linked := LinkedFile{File: file}
		if links != nil {
			linked.URL = links.ExportURL(r.JobID, r.NameOf(file))
		}
		result.Files = append(result.Files, linked)
	}
	if links != nil {
		result.ZipURL = links.ZipURL(r.JobID)
	}
	return LinkedReport{Heading: r.Heading, LinkedResult: result, Outcome: r.Outcome}
}
