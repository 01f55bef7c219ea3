package importer

import (
	"context"
	"slices"

	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/service/importer/source"
)

// Source is a kind of file that can be imported.
type Source interface {
	// Recognises reports whether the file or folder at path is of this kind, from its name or its first bytes.
	Recognises(path string) bool
	// Open checks the whole file. A refusal is a [domain.Error].
	Open(ctx context.Context, path string, opts source.Options) (source.File, error)
}

// sources are asked in this order. The last recognises everything. Each needs a sample in testdata/sources.
var sources = []Source{
	chatfile.Source{},
}

// sourceOf reads a file that somebody sent only as a chat export, since other sources are trusted as the owner's own.
func sourceOf(request Request) Source {
	if request.from != "" {
		return chatfile.Source{}
	}
	return sources[slices.IndexFunc(sources, func(s Source) bool { return s.Recognises(request.Path) })]
}
