package exports

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"wamcp/domain"
	"wamcp/media"
)

// The bounds of [Request.Extensions].
const (
	maxExtensions      = 50
	maxExtensionLength = 16
)

// FileTypes are the types of message that [Request.Types] may have.
var FileTypes = []domain.MessageType{domain.DocumentMessage, domain.ImageMessage, domain.VideoMessage, domain.AudioMessage, domain.StickerMessage}

// IncludeUnredacted follows a request for the attachments alone that also redacts.
const IncludeUnredacted domain.RemedyKind = "include_unredacted"

// completeCollection checks and tidies the fields that only a collection has. hidesPeople is set if some are yet to be resolved.
func (r *Request) completeCollection(hidesPeople bool) error {
	if r.Format != Files {
		if len(r.Types)+len(r.Extensions) > 0 {
			return domain.Errorf(domain.InvalidRequest, "types and extensions choose attachments, and only the format files takes them").
				WithHint("Ask for that format, or leave them out.")
		}
		return nil
	}
	wereAskedFor := r.IncludeMedia != nil && *r.IncludeMedia
	if (hidesPeople || !r.Redact.IsZero()) && !wereAskedFor {
		return domain.Errorf(domain.InvalidRequest, "files cannot be redacted, and this format has nothing else: only their names and the index would be").
			WithRemedy(IncludeUnredacted)
	}
	if !r.IncludesMedia() {
		return domain.Errorf(domain.InvalidRequest, "this format has only the attachments, and the request leaves them out").
			WithHint("Include them, or choose another format.")
	}
	r.Transcribe = r.Transcribe && r.Query != "" // only a query has a use for the transcripts
	for _, kind := range r.Types {
		if !slices.Contains(FileTypes, kind) {
			return domain.Errorf(domain.InvalidRequest, "the types of attachment are %v", FileTypes).WithHint("A kind of file, such as pdf or xml, is an extension.")
		}
	}
	if len(r.Extensions) > maxExtensions {
		return domain.Errorf(domain.TooLarge, "at most %d extensions can be asked for", maxExtensions).WithHint("Leave them out for every file.")
	}
	var extensions []string
	for _, typed := range r.Extensions {
		extension := strings.ToLower(strings.TrimLeft(strings.TrimSpace(typed), "*."))
		if !isAlphanumeric(extension) || len(extension) > maxExtensionLength {
			return domain.Errorf(domain.InvalidRequest, "%q is not an extension", typed).WithHint("Give each by itself, in letters and digits, such as xml.")
		}
		extensions = append(extensions, extension)
	}
	slices.Sort(extensions)
	r.Extensions = slices.Compact(extensions)
	return nil
}

func isAlphanumeric(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// wantedTypes has stickers only if they were asked for.
func (r Request) wantedTypes() []domain.MessageType {
	if len(r.Types) > 0 {
		return r.Types
	}
	return slices.DeleteFunc(slices.Clone(FileTypes), func(kind domain.MessageType) bool { return kind == domain.StickerMessage })
}

// namedExtension is the extension of a clean name, in lower case. It is "" if there is none, as in "Nota 12.2026" or "Padaria S.A".
func namedExtension(name string) string {
	const longest = len(".xhtml")
	if !isAlphanumeric(strings.TrimPrefix(path.Ext(name), ".")) {
		return ""
	}
	extension := strings.ToLower(path.Ext(name))
	looksLikeOne := len(extension) > 2 && len(extension) <= longest && unicode.IsLetter(rune(extension[1]))
	if looksLikeOne || media.IsKnownExtension(extension) {
		return extension
	}
	return ""
}

// sameExtensions maps an extension to its more usual spelling.
var sameExtensions = map[string]string{"jpeg": "jpg", "tiff": "tif", "heif": "heic", "opus": "ogg", "oga": "ogg"}

// wantsExtension takes one in lower case, with its dot.
func (r Request) wantsExtension(extension string) bool {
	extension = strings.TrimPrefix(extension, ".")
	return slices.ContainsFunc(r.Extensions, func(wanted string) bool {
		return wanted == extension || sameExtensions[wanted] == extension && extension != "" || sameExtensions[extension] == wanted
	})
}

// usualExtensions stand for a photo, video or recording of which nothing else is known, such as one for a single view.
var usualExtensions = map[domain.MessageType]string{
	domain.ImageMessage: ".jpg", domain.VideoMessage: ".mp4", domain.AudioMessage: ".ogg", domain.StickerMessage: ".webp",
}

// match is whether a request wants an attachment.
type match int

const (
	unwanted match = iota
	isWanted
	// dependsOnContent is for a file whose name and stated type tell nothing.
	dependsOnContent
)

// matchFile judges an attachment before it is downloaded.
func (r Request) matchFile(kind domain.MessageType, stated domain.Media) match {
	if !slices.Contains(r.wantedTypes(), kind) {
		return unwanted
	}
	if len(r.Extensions) == 0 {
		return isWanted
	}
	name := cleanName(stated.Name)
	named, typed := namedExtension(name), media.StatedExtension(stated.Mime)
	if stated.Mime == "" {
		typed = usualExtensions[kind]
	}
	switch {
	case r.wantsExtension(strings.ToLower(path.Ext(name))), !media.IsKnownExtension(named) && r.wantsExtension(typed):
		return isWanted
	case named == "" && typed == "":
		return dependsOnContent
	}
	return unwanted
}

func errNoFile() *domain.Error {
	return domain.Errorf(domain.NotFound, "no attachment matches, so nothing was written").WithHint("Check the period, the types, the extensions and the sender.")
}
