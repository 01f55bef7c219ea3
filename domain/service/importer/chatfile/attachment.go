package chatfile

import (
	"path"
	"strings"
	"time"
	"unicode"

	"wamcp/domain"
)

// readAttached finds the marker of a file that was exported with the chat.
func (e *parsedEntry) readAttached(body string, w writing) bool {
	first, caption, _ := strings.Cut(body, "\n")
	if name, ok := e.nameBeforeMarker(first, w); ok {
		// Android repeats a document's name where a caption would be.
		if cleanName(caption) == cleanName(name) {
			caption = ""
		}
		e.attach(name, "", caption)
		return true
	}
	if !strings.Contains(body, ">") {
		return false
	}
	end := 0
	for line := range strings.Lines(body) {
		start := end
		end += len(line)
		if before, name, ok := e.nameInTag(line, w); ok {
			e.attach(name, body[:start]+before, body[end:])
			return true
		}
	}
	return false
}

// cutFileMarker splits Android's "NAME (file attached)" and old iOS's "NAME <attached>". It gives the known wordings of that form.
func cutFileMarker(line string) (name, words string, known []marker) {
	known = attachedNotes
	name, words, ok := cutParenthesis(line)
	if !ok {
		name, words, ok = cutEnclosed(line, "（", "）")
	}
	if !ok {
		known = attachedTags
		name, words, ok = cutTag(line)
	}
	if !ok {
		return "", "", nil
	}
	return withoutPageCount(trim(name)), words, known
}

// nameBeforeMarker reads a line that is the name of a file and a marker.
func (e *parsedEntry) nameBeforeMarker(line string, w writing) (string, bool) {
	name, words, markers := cutFileMarker(line)
	marked := startsMarked(line)
	if name == "" || !marked && !hasExtension(name) && !isAndroidName(name) && !w.held.has(name) {
		return "", false
	}
	_, e.knownFileMarker = e.match(markers, words)
	return name, e.knownFileMarker || w.fileMarker != "" && cleanName(words) == w.fileMarker || marked && isAndroidName(name) && hasExtension(name)
}

// nameInTag reads iOS's "<attached: NAME>" at the end of a line. In other languages, the name must show that it is a file's.
func (e *parsedEntry) nameInTag(line string, w writing) (before, name string, ok bool) {
	before, tag, _ := cutTag(line)
	words, name, ok := strings.Cut(tag, ":")
	if !ok {
		words, name, ok = strings.Cut(tag, "：")
	}
	if !ok {
		return "", "", false
	}
	name = trim(name)
	_, numbered := cutSerial(name)
	_, e.knownFileMarker = e.match(attachedTags, words)
	isFile := numbered && hasExtension(name) || !w.android && w.held.has(name)
	e.knownFileMarker = e.knownFileMarker && (isFile || numbered || hasExtension(name))
	return before, name, isFile || e.knownFileMarker
}

// attach records a file, and the text on either side of its marker.
func (e *parsedEntry) attach(name, before, after string) {
	e.Attachment = domain.Plain(name)
	kind, media := describeFile(e.Attachment)
	e.Type, e.Details.Media = kind, &media
	if kind == domain.ContactMessage {
		e.Details.Contacts = []domain.ContactCard{{Name: withoutExtension(media.Name)}}
	}
	// iOS repeats a document's name before the marker, where a caption would be.
	title := withoutPageCount(before)
	if name := cleanName(title); name == media.Name || name == withoutExtension(media.Name) {
		title = ""
	}
	e.Text = cleanText(title + "\n" + after)
}

// readOmitted finds the marker of media that was left out.
func (e *parsedEntry) readOmitted(body string, android bool) bool {
	// Android and the web: "<Media omitted> caption".
	if rest, ok := strings.CutPrefix(trim(body), "<"); ok {
		words, caption, closed := strings.Cut(rest, ">")
		if m, ok := e.match(omittedMarkers, words); ok && closed {
			e.omit(m, caption)
			return true
		}
	}
	if android {
		return false
	}
	// iOS: "caption image omitted", with only an invisible mark between the two.
	start := max(0, strings.LastIndex(body, systemMark))
	m, ok := e.match(omittedMarkers, body[start:])
	if ok {
		e.omit(m, body[:start])
	}
	return ok
}

func (e *parsedEntry) omit(m marker, caption string) {
	media := domain.Media{Omitted: true, Voice: m.voice}
	if m.kind == domain.DocumentMessage {
		title := withoutPageCount(caption)
		if name := cleanName(title); (title != caption || isFileName(name)) && !strings.Contains(name, "\n") {
			e.Verbatim.Body = cleanText(caption)
			media.Name, caption = name, ""
		}
	}
	if m.kind == domain.UnsupportedMessage {
		e.Details.Unsupported = "media"
	}
	e.Type, e.Details.Media = m.kind, &media
	e.Text = cleanText(caption)
}

// withoutPageCount drops the end of "Menu.pdf • 3 pages".
func withoutPageCount(text string) string {
	const bullet = " • "
	start := strings.LastIndex(text, bullet)
	if start < 0 {
		return text
	}
	fields := strings.Fields(cleanName(text[start+len(bullet):]))
	if len(fields) != 2 || !isDigits(strings.NewReplacer(".", "", ",", "").Replace(fields[0])) {
		return text
	}
	if !startsMarked(text[start+len(bullet):]) && !startsWithAny(fields[1], []string{"p", "slide"}) && !hasExtension(trim(text[:start])) {
		return text
	}
	return text[:start]
}

// describeFile tells what an attachment is from its name, which is all that the text has.
func describeFile(name string) (domain.MessageType, domain.Media) {
	name, _ = cutSerial(name)
	media := domain.Media{Name: cleanName(name), Mime: mimeTypes[strings.ToLower(path.Ext(name))]}
	family, _, _ := strings.Cut(media.Mime, "/")
	switch prefix, _, _ := strings.Cut(name, "-"); {
	case prefix == "DOC": // whatever its extension
	case prefix == "STK", prefix == "STICKER":
		return domain.StickerMessage, media
	case family == "image":
		return domain.ImageMessage, media
	case family == "video":
		return domain.VideoMessage, media
	case family == "audio":
		media.Voice = prefix == "PTT" || prefix == "AUDIO" && path.Ext(name) == ".opus"
		return domain.AudioMessage, media
	case media.Mime == "text/vcard":
		return domain.ContactMessage, media
	}
	return domain.DocumentMessage, media
}

// mimeTypes is used in place of package mime, whose answers differ from one machine to the next.
var mimeTypes = map[string]string{
	".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".png": "image/png", ".webp": "image/webp",
	".gif": "image/gif", ".heic": "image/heic",
	".mp4": "video/mp4", ".mov": "video/quicktime", ".3gp": "video/3gpp",
	".opus": "audio/ogg", ".ogg": "audio/ogg", ".mp3": "audio/mpeg", ".m4a": "audio/mp4",
	".aac": "audio/aac", ".amr": "audio/amr", ".wav": "audio/wav",
	".pdf": "application/pdf", ".zip": "application/zip",
	".txt": "text/plain", ".csv": "text/csv", ".vcf": "text/vcard",
	".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
	".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	".pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
}

func hasExtension(name string) bool {
	extension := strings.TrimPrefix(path.Ext(name), ".")
	return 0 < len(extension) && len(extension) <= len("numbers") && !isDigits(extension) &&
		!strings.ContainsFunc(extension, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isFileName also takes an extension of any length, on a name of one word.
func isFileName(name string) bool {
	return hasExtension(name) || len(path.Ext(name)) > len(".numbers") && !strings.ContainsAny(name, " /")
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// cutSerial drops the number with which iOS starts "00000011-Menu.pdf".
func cutSerial(name string) (string, bool) {
	serial, rest, ok := strings.Cut(name, "-")
	if !ok || len(serial) != 8 || serial[0] != '0' || !isDigits(serial) {
		return name, false
	}
	return rest, true
}

// isAndroidName recognises "IMG-20251028-WA0035.jpg".
func isAndroidName(name string) bool {
	return len(name) > 15 && name[3] == '-' && isDigits(name[4:12]) && name[12:15] == "-WA"
}

// dayInName finds the date that a phone wrote into a file's name, in days since 1970.
func dayInName(name string) (int64, bool) {
	layout, date := "20060102", ""
	if isAndroidName(name) {
		date = name[4:12]
	} else if rest, ok := cutSerial(name); ok {
		// PHOTO-2023-11-02-18-01-30.jpg
		_, rest, _ = strings.Cut(withoutExtension(rest), "-")
		layout, date = "2006-01-02-15-04-05", rest
	}
	if date == "" {
		return 0, false
	}
	day, err := time.Parse(layout, date)
	return day.Unix() / secondsPerDay, err == nil
}
