package chatfile

import (
	"path"
	"strings"
	"time"
	"unicode"

	"wamcp/domain"
)

// describeFile tells what an attachment is from its name, which is all that the text has.
func describeFile(name string) (domain.MessageType, domain.Media) {
	name, _ = cutSerial(name)
	media := domain.Media{Name: cleanName(name), Mime: mimeTypes[strings.ToLower(path.Ext(name))]}
	family, _, _ := strings.Cut(media.Mime, "/")
	switch prefix, _, _ := strings.Cut(name, "-"); {
	case prefix == "DOC":
		return domain.DocumentMessage, media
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
