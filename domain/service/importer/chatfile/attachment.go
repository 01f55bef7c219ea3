package chatfile

import (
	"strings"

	"wamcp/domain"
)

// readAttached finds the marker of a file that was exported with the chat.
func (e *parsedEntry) readAttached(body string) bool {
	first, caption, _ := strings.Cut(body, "\n")
	if name, ok := e.nameBeforeMarker(first); ok {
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
		if before, name, ok := e.nameInTag(line); ok {
			e.attach(name, body[:start]+before, body[end:])
			return true
		}
	}
	return false
}

// nameBeforeMarker reads Android's "NAME (file attached)" and old iOS's "NAME <attached>".
// In other languages, the name alone must show that a phone gave it.
func (e *parsedEntry) nameBeforeMarker(line string) (string, bool) {
	markers := attachedNotes
	name, words, ok := cutParenthesis(line)
	if !ok {
		markers = attachedTags
		name, words, ok = cutTag(line)
	}
	if !ok {
		return "", false
	}
	marked := strings.HasPrefix(line, systemMark)
	name = withoutPageCount(trim(name))
	if name == "" || !marked && !hasExtension(name) && !isAndroidName(name) {
		return "", false
	}
	_, known := e.match(markers, words)
	return name, known || marked && isAndroidName(name) && hasExtension(name)
}

// nameInTag reads iOS's "<attached: NAME>" at the end of a line.
func (e *parsedEntry) nameInTag(line string) (before, name string, ok bool) {
	before, tag, _ := cutTag(line)
	words, name, ok := strings.Cut(tag, ":")
	if !ok {
		return "", "", false
	}
	name = trim(name)
	_, numbered := cutSerial(name)
	_, known := e.match(attachedTags, words)
	return before, name, numbered && hasExtension(name) || known && (numbered || hasExtension(name))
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
		if name := cleanName(title); hasExtension(name) && !strings.Contains(name, "\n") {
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
	if len(fields) != 2 || !isDigits(fields[0]) || !strings.HasPrefix(fields[1], "p") && !hasExtension(trim(text[:start])) {
		return text
	}
	return text[:start]
}
