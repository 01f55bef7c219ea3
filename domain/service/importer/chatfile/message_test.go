package chatfile_test

import (
	"testing"
	"time"

	"wamcp/domain"
)

// content reads one message and returns it without its place in the file.
func content(t *testing.T, header, body string) flatEntry {
	t.Helper()
	entry := entries(t, openText(t, lines(header+"Zé: início", header+"Iara: "+body)))[1]
	equal(t, entry.Sender, "Iara")
	entry.Time, entry.Sender = time.Time{}, ""
	return entry
}

func TestAttachments(t *testing.T) {
	const photo, scan = "00000004-PHOTO-2026-04-17-09-45-07.jpg", "00000009-Ata (final).pdf"
	picture := domain.Media{Name: photo[9:], Mime: "image/jpeg"}
	minutes := domain.Media{Name: "Ata (final).pdf", Mime: "application/pdf"}
	for _, c := range []struct {
		header, body string
		kind         domain.MessageType
		file, text   string
		media        domain.Media
	}{
		{ios, lrm + "<anexado: " + photo + ">", domain.ImageMessage, photo, "", picture},
		{ios, "a\nfachada " + lrm + "<attached: " + photo + ">", domain.ImageMessage, photo, "a\nfachada", picture},
		{ios, lrm + "<adjunto: " + photo + ">\nmira", domain.ImageMessage, photo, "mira", picture},
		{ios, lrm + "<Anhang: " + photo + ">", domain.ImageMessage, photo, "", picture},
		{ios, "Ata (final).pdf • " + lrm + "3 páginas " + lrm + "<anexo: " + scan + ">", domain.DocumentMessage, scan, "", minutes},
		{ios, "Ata (final).pdf <attached>", domain.DocumentMessage, minutes.Name, "", minutes},
		{android, lrm + "Ata (final).pdf • 1 página (arquivo anexado)\nassine", domain.DocumentMessage, minutes.Name, "assine", minutes},
		{android, "PTT-20260417-WA0001.opus (file attached)", domain.AudioMessage, "PTT-20260417-WA0001.opus", "",
			domain.Media{Name: "PTT-20260417-WA0001.opus", Mime: "audio/ogg", Voice: true}},
		{android, "STK-20260417-WA0002.webp (archivo adjunto)", domain.StickerMessage, "STK-20260417-WA0002.webp", "",
			domain.Media{Name: "STK-20260417-WA0002.webp", Mime: "image/webp"}},
		{android, lrm + "VID-20260417-WA0003.mp4 (Datei angehängt)", domain.VideoMessage, "VID-20260417-WA0003.mp4", "",
			domain.Media{Name: "VID-20260417-WA0003.mp4", Mime: "video/mp4"}},
	} {
		want := flatEntry{Type: c.kind, Attachment: c.file, Text: c.text, Details: domain.Details{Media: &c.media}}
		equal(t, content(t, c.header, c.body), want)
	}
	card := content(t, android, lrm+"Beto Reis.vcf (arquivo anexado)")
	equal(t, card.Type, domain.ContactMessage)
	equal(t, card.Details.Contacts, []domain.ContactCard{{Name: "Beto Reis"}})
}

func TestOmittedMedia(t *testing.T) {
	for _, c := range []struct {
		header, body string
		kind         domain.MessageType
		text, name   string
	}{
		{android, "<Mídia oculta>", domain.UnsupportedMessage, "", ""},
		{android, "<Multimedia omitido>\nla factura", domain.UnsupportedMessage, "la factura", ""},
		{android, "<Mídia omitida>", domain.UnsupportedMessage, "", ""},
		{android, "<Nota de vídeo omitida>", domain.VideoMessage, "", ""},
		{android, "<Video note omitted>", domain.VideoMessage, "", ""},
		{ios, lrm + "Áudio ocultado", domain.AudioMessage, "", ""},
		{ios, "sticker omitted", domain.StickerMessage, "", ""},
		{ios, "o portão " + lrm + "imagem ocultada", domain.ImageMessage, "o portão", ""},
		{ios, "<imagem ocultada> o portão", domain.ImageMessage, "o portão", ""},
		{ios, "Ata.pdf • " + lrm + "2 pages " + lrm + "document omitted", domain.DocumentMessage, "", "Ata.pdf"},
		{ios, lrm + "Tarjeta de contacto omitida", domain.ContactMessage, "", ""},
	} {
		got := content(t, c.header, c.body)
		equal(t, got.Type, c.kind)
		equal(t, got.Text, c.text)
		equal(t, got.Details.Media, &domain.Media{Omitted: true, Name: c.name})
	}
}

func TestMarkersWithDecomposedAccents(t *testing.T) {
	equal(t, content(t, android, "<Mi\u0301dia oculta>").Type, domain.UnsupportedMessage)
	equal(t, content(t, android, "Voce\u0302 apagou esta mensagem").Deleted, true)
	equal(t, content(t, ios, lrm+"Ligac\u0327a\u0303o de voz. 3 min").Type, domain.CallMessage)
}

func TestOtherMarkers(t *testing.T) {
	type entry = flatEntry
	poll := domain.Details{Poll: &domain.Poll{Options: []domain.PollOption{{Name: "Azul (claro)", Votes: 12}, {Name: "Verde", Votes: 1}}}}
	call := func(text string, c domain.Call) entry {
		return entry{Type: domain.CallMessage, Text: text, Details: domain.Details{Call: &c}}
	}
	for _, c := range []struct {
		header, body string
		want         entry
	}{
		{android, "às 10h <Mensagem editada>", entry{Type: domain.TextMessage, Text: "às 10h", Edited: true}},
		{android, "one\ntwo <This message was edited>", entry{Type: domain.TextMessage, Text: "one\ntwo", Edited: true}},
		{ios, "vale " + lrm + "<Se editó este mensaje.>", entry{Type: domain.TextMessage, Text: "vale", Edited: true}},
		{android, "Mensagem apagada", entry{Type: domain.TextMessage, Deleted: true}},
		{ios, lrm + "This message was deleted.", entry{Type: domain.TextMessage, Deleted: true}},
		{ios, lrm + "Eliminaste este mensaje.", entry{Type: domain.TextMessage, Deleted: true}},
		{android, "ENQUETE:\nQue\ncor?\nOPÇÃO: Azul (claro) (12 votos)\nOPÇÃO: Verde (1 voto)\n", entry{Type: domain.PollMessage, Text: "Que\ncor?", Details: poll}},
		{ios, lrm + "POLL:\nColour?\n" + lrm + "OPTION: Azul (claro) (" + lrm + "12 votes)\n" + lrm + "OPTION: Verde (1 vote)", entry{Type: domain.PollMessage, Text: "Colour?", Details: poll}},
		{ios, lrm + "Ubicación: https://maps.google.com/?q=-8.05,-34.9", entry{Type: domain.LocationMessage, Details: domain.Details{Location: &domain.Location{Latitude: -8.05, Longitude: -34.9}}}},
		{android, "live location shared", entry{Type: domain.LocationMessage, Text: "live location shared"}},
		{ios, lrm + "Video call. " + lrm + "1 hr 5 min", call("Video call. 1 hr 5 min", domain.Call{Video: true, Seconds: 3900})},
		{ios, lrm + "Ligação de voz", call("Ligação de voz", domain.Call{})},
		{android, "Llamada perdida", call("Llamada perdida", domain.Call{Missed: true})},
		{android, "null", entry{Type: domain.UnsupportedMessage, Text: "null", Details: domain.Details{Unsupported: "unknown"}}},
		{android, "", entry{Type: domain.UnsupportedMessage, Details: domain.Details{Unsupported: "unknown"}}},
		{ios, "<Mensagem de album>", entry{Type: domain.UnsupportedMessage, Text: "<Mensagem de album>", Details: domain.Details{Unsupported: "album"}}},
	} {
		equal(t, content(t, c.header, c.body), c.want)
	}
}

func TestWordsAboutMarkersStayText(t *testing.T) {
	for _, text := range []string{
		"apareceu <Mensagem editada> aqui", "Mensagem apagada por engano", "veio imagem ocultada", "só vejo <Mídia oculta>",
		"segue o contrato (arquivo anexado)", "contrato.pdf (anexo)", "diz <anexado: ata.pdf> e mais nada", "<anexado: nada>",
		"ENQUETE:\nquem vem?", "Chamada de vídeo", "Missed voice call, sorry",
		"location: https://maps.google.com/?q=91,0", "location: https://maps.google.com/?q=NaN,0",
	} {
		for _, header := range []string{android, ios} {
			equal(t, content(t, header, text), flatEntry{Type: domain.TextMessage, Text: text})
		}
	}
}
