package chatfile_test

import (
	"strings"
	"testing"
	"time"

	"wamcp/domain"
)

func TestPlaceholders(t *testing.T) {
	const privacy = ". For added privacy, you can only open it on your phone."
	for body, kind := range map[string]domain.MessageType{
		lrm + "You received a view once message" + privacy: domain.UnsupportedMessage,
		lrm + "You sent a view once photo" + privacy:       domain.ImageMessage,
		"You received a view once video" + privacy:         domain.VideoMessage,
		lrm + "Você recebeu uma mensagem de visualização única. Por motivos de privacidade, você só pode abrir essa mensagem no seu celular.": domain.UnsupportedMessage,
		lrm + "Recibiste una foto de visualización única. Para mayor privacidad, solo puedes abrirla en tu teléfono.":                         domain.ImageMessage,
		"<View once voice message omitted>": domain.AudioMessage,
	} {
		for _, header := range []string{android, ios} {
			equal(t, content(t, header, body), flatEntry{Type: kind, Details: domain.Details{ViewOnce: true}})
		}
	}
	for _, line := range []string{
		ios + "Iara: " + lrm + "Waiting for this message. This may take a while.", android + "Iara: Waiting for this message",
		android + "Iara: Aguardando mensagem. Essa ação pode levar alguns instantes.", ios + "Iara: " + lrm + "Esperando el mensaje. Esto puede tomar tiempo.",
	} {
		for entry, err := range openText(t, lines(line)).Entries() {
			must(t, err)
			equal(t, []any{entry.SenderName, entry.Type, entry.Text, entry.Missing}, []any{"Iara", domain.UnsupportedMessage, "", true})
		}
	}
	for _, body := range []string{
		"This message can’t be displayed here. Please open WhatsApp on your phone to view the message.",
		"No se puede mostrar este mensaje aquí. Para verlo, abre WhatsApp en tu teléfono.",
	} {
		equal(t, content(t, ios, lrm+body), flatEntry{Type: domain.UnsupportedMessage, Details: domain.Details{Unsupported: "unknown"}})
	}
}

func TestAPlaceholderMakesNoGroup(t *testing.T) {
	f := openText(t, lines(ios+"Iara: "+lrm+encryption,
		ios+"Iara: "+lrm+"You received a view once message. For added privacy, you can only open it on your phone.", ios+"Beto: boa"))
	equal(t, said(t, f), []string{"|" + encryption, "Iara|", "Beto|boa"})
	equal(t, f.Group, false)
	equal(t, openText(t, lines(android+"This chat has added privacy for your phone number.", android+"Iara: oi")).Group, false)
}

func TestDeletionsByAdmins(t *testing.T) {
	for _, body := range []string{
		"Mensagem apagada por um admin (você)", "Mensagem apagada pelo admin Ana de Sá", "This message was deleted by admin ~\u202fTess.",
		"You deleted this message as admin", "Un admin., Nina, eliminó este mensaje.", "Mensagem apagada por um admin (tia e tio)",
		"Esta mensagem foi apagada por um/a administrador/a, Rui.", "Diese Nachricht wurde von Admin Udo gelöscht.", "Ce message a été supprimé par l’admin Léa",
	} {
		equal(t, content(t, android, body), flatEntry{Type: domain.TextMessage, Deleted: true})
		equal(t, content(t, ios, lrm+body), flatEntry{Type: domain.TextMessage, Deleted: true})
		equal(t, openText(t, lines(ios+"Iara: "+lrm+body)).Owner, "")
	}
}

func TestAMarkVouchesForAnotherWording(t *testing.T) {
	for _, body := range []string{"Message deleted by admin", "Um admin apagou esta mensagem", "Se eliminó este mensaje por un admin."} {
		equal(t, content(t, ios, lrm+body), flatEntry{Type: domain.TextMessage, Deleted: true})
		equal(t, content(t, ios, body), flatEntry{Type: domain.TextMessage, Text: body})
	}
	equal(t, content(t, ios, lrm+"Your version of WhatsApp doesn't support this message. Update WhatsApp.").Type, domain.UnsupportedMessage)
	equal(t, said(t, openText(t, lines(ios+"Loja: oi", ios+"Loja: "+lrm+"Você bloqueou essa empresa")))[1], "|Você bloqueou essa empresa")
}

func TestMarkersInGermanFrenchAndItalian(t *testing.T) {
	for body, kind := range map[string]domain.MessageType{
		"Bild weggelassen": domain.ImageMessage, "vidéo absente": domain.VideoMessage, "sticker non incluso": domain.StickerMessage,
	} {
		equal(t, content(t, ios, lrm+body), flatEntry{Type: kind, Details: domain.Details{Media: &domain.Media{Omitted: true}}})
	}
	equal(t, content(t, android, "Ce message a été supprimé"), flatEntry{Type: domain.TextMessage, Deleted: true})
}

func TestCalls(t *testing.T) {
	for body, want := range map[string]domain.Call{
		"Group call, ^3 invited":                                    {},
		"Call failed, ^Try again":                                   {},
		"Voice call, ^Answered on other device":                     {},
		"Silenced video call, ^Focus mode":                          {Video: true, Missed: true},
		"Missed group call, ^2 invited":                             {Missed: true},
		"Group video call, ^^8 min • ^5 joined":                     {Video: true, Seconds: 480},
		"Ligação de voz em grupo. ^1 h 2 min":                       {Seconds: 3720},
		"Falha na ligação. ^Tentar novamente":                       {},
		"Ligação de voz silenciada. ^Modo Foco":                     {Missed: true},
		"Video call, ^1 hr and 5 min":                               {Video: true, Seconds: 3900},
		"Sprachanruf. ^3 Min.":                                      {Seconds: 180},
		"Appel vidéo manqué":                                        {Video: true, Missed: true},
		"Error en la llamada. ^Reintentar":                          {},
		"Videollamada grupal perdida. ^Pulsar para volver a llamar": {Video: true, Missed: true},
	} {
		text := strings.ReplaceAll(body, "^", "")
		equal(t, content(t, ios, lrm+strings.ReplaceAll(body, "^", lrm)), flatEntry{Type: domain.CallMessage, Text: text, Details: domain.Details{Call: &want}})
		stripped := entries(t, openText(t, lines(ios+"Iara: "+encryption, ios+"Iara: "+text)))
		equal(t, stripped[1].Details.Call, &want)
	}
}

func TestAMarkAloneMayEndACallsTitle(t *testing.T) {
	equal(t, content(t, ios, lrm+"Voice call "+lrm+"3 min").Details.Call, &domain.Call{Seconds: 180})
}

func TestACallUnderAGroupsNameIsNoSender(t *testing.T) {
	f := openText(t, lines(ios+"Obra: "+lrm+encryption, ios+"Obra: "+lrm+"Group call, "+lrm+"3 invited", ios+"Iara: oi", ios+"Beto: olá"))
	equal(t, said(t, f)[1], "|Group call, 3 invited")
}

func TestEvents(t *testing.T) {
	start := time.Date(2025, 7, 20, 13, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		header, body, text string
		want               domain.Event
	}{
		{android, "EVENT: Picnic\nEvent Start time: 1753016400524\nEvent Cancelled: false\nEvent Description: bring cups\nand: plates\n" +
			"Event Join Link: https://call.whatsapp.com/video/x\nEvent Location Point: LocationPoint(latitude=0.0, longitude=0.0)\n",
			"Picnic\nbring cups\nand: plates\nhttps://call.whatsapp.com/video/x", domain.Event{Start: start}},
		{android, "EVENTO: Junta\nHora de inicio del evento: 1753016400000\nHora de fin del evento: 1753020000000\nEvento cancelado: true\n" +
			"Nombre de la ubicación del evento: Sala 2", "Junta", domain.Event{Start: start, End: start.Add(time.Hour), Cancelled: true, Place: "Sala 2"}},
		{android, "EVENTO: Assembleia\nHorário de início do evento: 1753016400000\nDescrição do evento: pauta do local\nNome do local do evento: Salão",
			"Assembleia\npauta do local", domain.Event{Start: start, Place: "Salão"}},
		{android, "EVENTO: Festa\nHora de início: 1753016400000\nCancelado: true\nDescrição do evento: traga\nevento no local: sim\nHorários: 5511987650001",
			"Festa\ntraga\nevento no local: sim\nHorários: 5511987650001", domain.Event{Start: start, Cancelled: true}},
		{ios, lrm + "EVENTO: Assembleia\n20 de jul.", "Assembleia\n20 de jul.", domain.Event{}},
	} {
		equal(t, content(t, c.header, c.body), flatEntry{Type: domain.EventMessage, Text: c.text, Details: domain.Details{Event: &c.want}})
	}
}

func TestNamedPlaces(t *testing.T) {
	const venue = "https://foursquare.com/v/000000000000000000000001"
	for _, c := range []struct {
		header, body, text string
		want               domain.Location
	}{
		{ios, lrm + "Bar (do Zé) (Rua A, 1 (fundos)): " + venue, venue, domain.Location{Name: "Bar (do Zé)", Address: "Rua A, 1 (fundos)"}},
		{ios, lrm + "Feira (Rua B, 2\nSantos): " + venue, venue, domain.Location{Name: "Feira", Address: "Rua B, 2, Santos"}},
		{ios, lrm + "Praça: " + venue, venue, domain.Location{Name: "Praça"}},
		{ios, lrm + "Feira (Rua B): https://maps.google.com/?q=0,-51.1", "", domain.Location{Longitude: -51.1, Name: "Feira", Address: "Rua B"}},
		{android, "Feira\nRua B\nlocalização: " + venue, venue, domain.Location{Name: "Feira", Address: "Rua B"}},
	} {
		equal(t, content(t, c.header, c.body), flatEntry{Type: domain.LocationMessage, Text: c.text, Details: domain.Details{Location: &c.want}})
	}
}

func TestTitlesOfOmittedDocuments(t *testing.T) {
	for title, name := range map[string]string{"horário • ^3 páginas": "horário", "deck • ^8 slides": "deck", "jogo.unitypackage": "jogo.unitypackage"} {
		got := content(t, ios, strings.ReplaceAll(title+" ^document omitted", "^", lrm))
		equal(t, got, flatEntry{Type: domain.DocumentMessage, Details: domain.Details{Media: &domain.Media{Name: name, Omitted: true}}})
	}
}

func TestNoticesThatEndInAName(t *testing.T) {
	for name, notice := range map[string]string{
		"Omar K.": "Tess added Omar K.", "~\u202fNina": "Tess añadió a Nina.", "Beto": "Iara adicionou Beto, Caio e Dora", "Oba!": "Oba! saiu",
	} {
		f := openText(t, lines(ios+"Coro: "+lrm+encryption, ios+name+": oi", ios+name+": "+lrm+notice))
		equal(t, said(t, f)[2], "|"+notice)
	}
}

func TestWhatPeopleTypeStaysText(t *testing.T) {
	for _, text := range []string{
		"Mary saiu, e agora?", "Call failed", "Call failed, try again", "Group call", "Chamada perdida", "Chamada de vídeo, não atendida?",
		"EVENT: festa", "EVENTO: festa\nLocal do evento: salão\nInício do evento: 20h", "foto.jpg (a melhor)",
		"https://foursquare.com/v/1", "Bar do Zé (Rua A, 1): https://foursquare.com/v/1", "aqui\nlocalização: https://maps.google.com/?q=1,2",
		"Mensagem apagada pelo admin, por quê?", "Mensagem apagada pelo administrador do grupo", "This message was deleted by admin for spam",
		"Aguardando mensagem", "Aguardando mensagem. Me avise", "Você recebeu uma mensagem de visualização única. Viu",
		"Você recebeu uma foto de visualização única. Respeite a privacidade dela", "chamada de voz perdida",
		"Chamada de vídeo, 10 minutos antes da reunião", "Ligação de vídeo. 5 min e te chamo", "Conversa de voz, 2 horas de fofoca",
	} {
		for _, header := range []string{android, ios} {
			equal(t, content(t, header, text), flatEntry{Type: domain.TextMessage, Text: text})
		}
	}
}

func TestAttachmentsInAnyLanguage(t *testing.T) {
	for _, c := range []struct{ header, body, name string }{
		{android, lrm + "Fatura.pdf (dosya ekli)", "Fatura.pdf"},
		{android, "Faktura (2).pdf (załączony plik)\nFaktura (2).pdf", "Faktura (2).pdf"},
		{android, "\u200fnotas (الملف مرفق)", "notas"},
		{android, "IMG-20260417-WA0001.jpg（附件）", "IMG-20260417-WA0001.jpg"},
		{ios, lrm + "< pièce jointe : 00000003-notes >", "00000003-notes"},
		{ios, lrm + "<附件：00000003-a.pdf>", "00000003-a.pdf"},
	} {
		f := openText(t, zipped(t, "_chat.txt", lines(c.header+"Iara: "+c.body), c.name, "content"))
		got := entries(t, f)[0]
		equal(t, [2]string{got.Attachment, got.Text}, [2]string{c.name, ""})
		equal(t, attachment(t, f, got.Attachment), "content")
		equal(t, f.Warnings, nil)
	}
}

func TestARemarkOnAFileIsNotItsMarker(t *testing.T) {
	for _, first := range []string{"Iara: foto.jpg (arquivo anexado)", "Iara: " + lrm + "foto.jpg (dosya ekli)", encryption} {
		f := openText(t, zipped(t, "_chat.txt", lines(android+first, android+"Beto: foto.jpg (a melhor)"), "foto.jpg", "x"))
		equal(t, said(t, f)[1], "Beto|foto.jpg (a melhor)")
	}
}

func TestFilesOfNoMessageAreReported(t *testing.T) {
	f := openText(t, zipped(t, "c/_chat.txt", lines(android+"Iara: a.pdf (arquivo anexado)"),
		"c/a.pdf", "x", "c/b.pdf", "x", "c/mais/c.pdf", "x", "__MACOSX/c/._a.pdf", "x", "c/.DS_Store", "x"))
	equal(t, f.Warnings, []string{`2 file(s) in the export belong to no message, and were not imported: "b.pdf", "mais/c.pdf".`})
}

func TestAZipWithoutItsStartIsCalledDamaged(t *testing.T) {
	whole := zipped(t, "_chat.txt", lines(android+"Iara: oi"))
	for _, content := range []string{whole[:3], strings.Repeat("\x00", 40) + whole[40:]} {
		refused(t, save(t, t.TempDir(), "export.zip", content), utc, domain.InvalidRequest, "the zip is damaged")
	}
}
