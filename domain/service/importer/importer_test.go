package importer_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/names"
	"wamcp/domain/service/importer"
	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/store/archive"
)

var talk = []string{"10:00 Ana: oi", "10:00 Ana: oi", "10:01 Caio: bom dia, o pedido saiu", "10:02 Ana: obrigada"}

func TestTheSameChatAgainAddsNothing(t *testing.T) {
	r := newRig(t)
	text := android(talk...)
	first := r.run(request{Path: r.file(titled("Ana"), text)})
	r.counts(first, 4, 0)
	for name, content := range map[string]string{
		titled("Ana"):      text,
		titled("Ana Lima"): text + "\n",
		"cópia.txt":        "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"a.zip":            r.zipped("pasta/_chat.txt", text, "__MACOSX/pasta/._chat.txt", "x"),
		"iphone.txt":       ios("10:00:07 Ana: oi", "10:00:30 Ana: oi", "10:01:59 Caio: bom dia, o pedido saiu", "10:02:10 Ana: obrigada"),
	} {
		again := r.run(request{Path: r.file(name, content)})
		r.equal(name, [2]string{string(again.ChatID), again.Name}, [2]string{string(first.ChatID), "Ana"})
		r.counts(again, 0, 4)
	}
	r.holds(first.ChatID, "Ana: oi", "Ana: oi", "Caio: bom dia, o pedido saiu", "Ana: obrigada")
}

func TestOverlappingExportsJoinInEitherOrder(t *testing.T) {
	older := android("09:00 Caio: antes", "10:00 Ana: um", "10:00 Caio: dois", "10:00 Ana: ok", "10:05 Caio: três", "10:05 Ana: ok")
	newer := android("10:00 Ana: ok", "10:05 Caio: três", "10:05 Ana: ok", "10:05 Ana: ok", "11:00 Caio: depois")
	for _, files := range [][2]string{{older, newer}, {newer, older}} {
		r := newRig(t)
		chat := r.add(files[0], request{}).ChatID
		r.equal("duplicates", r.add(files[1], request{}).Duplicates, 3)
		r.holds(chat, "Caio: antes", "Ana: um", "Caio: dois", "Ana: ok", "Caio: três", "Ana: ok", "Ana: ok", "Caio: depois")
		r.equal("complete", r.coverage(chat, "09:00:00", "11:01:00").Complete, true)
	}
}

func TestChatsThatOnlyLookAlikeStayApart(t *testing.T) {
	promotion := []string{"09:00 Loja: promoção de hoje: tudo pela metade", "12:00 Loja: últimas horas da promoção"}
	for name, c := range map[string]struct {
		titles [2]string
		first  []string
		second []string
	}{
		"one name":        {[2]string{"Ana", "Ana"}, talk, []string{"10:00 Ana: oi", "10:01 Caio: quem fala?", "10:02 Ana: a do 302"}},
		"no overlap":      {[2]string{"Ana", "Ana"}, talk, []string{"15:00 Ana: boa tarde"}},
		"last words":      {[2]string{"Ana", "Ana"}, []string{"10:00 Ana: oi", "10:01 Caio: sim"}, []string{"10:00 Ana: oi", "10:01 Caio: não"}},
		"broadcast":       {[2]string{"Ana", "Bia"}, promotion, append(promotion[:2:2], "13:00 Bia: quero")},
		"broadcast reply": {[2]string{"Ana", "Ana"}, promotion, []string{promotion[0], "10:00 Ana: quero", promotion[1]}},
		"template":        {[2]string{"Ana", "Bia"}, promotion, []string{"10:00 Loja: promoção de hoje: tudo pela metade", "13:00 Loja: últimas horas da promoção"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			first := r.run(request{Path: r.file(titled(c.titles[0]), android(c.first...))})
			second := r.run(request{Path: r.file(titled(c.titles[1]), android(c.second...))})
			r.counts(second, len(c.second), 0)
			r.equal("same chat", first.ChatID == second.ChatID, false)
			if c.titles[0] == c.titles[1] {
				r.warns(second, string(first.ChatID))
			}
		})
	}
}

func TestIntoJoinsFilesThatDoNotOverlap(t *testing.T) {
	r := newRig(t)
	chat := r.add(android(talk...), request{Name: "Pedido"}).ChatID
	r.equal("chat", r.add(android("15:00 Ana: chegou"), request{Into: "pedido"}).ChatID, chat)
	between := r.coverage(chat, "10:00:00", "15:01:00")
	r.equal("coverage", fmt.Sprint(between.Complete, len(between.Gaps), len(between.Imports)), "false 1 2")
	r.equal("gap", between.Gaps[0].From.Equal(at("10:03:00")) && between.Gaps[0].To.Equal(at("15:00:00")), true)
}

func TestALaterExportBringsEditsDeletionsAndNames(t *testing.T) {
	r := newRig(t)
	chat := r.add(android("10:00 Ana: a reunião ficou para sexta", "10:01 Caio: combinado, levo a ata", "10:02 Ana: às 9",
		"10:02 Ana: senha 1234", "10:03 Caio: @Ana anotei"), request{}).ChatID
	later := android("10:00 Ana Síndica: a reunião ficou para sexta", "10:01 Caio: combinado, levo a ata", "10:02 Ana Síndica: às 10 <Mensagem editada>",
		"10:02 Ana Síndica: Mensagem apagada", "10:03 Caio: @Ana Síndica anotei", "10:09 Ana Síndica: até lá")
	result := r.add(later, request{})
	r.counts(result, 1, 5)
	r.equal("updated", result.Updated, 2)
	want := []string{"Ana Síndica: a reunião ficou para sexta", "Caio: combinado, levo a ata", "Ana Síndica: às 10", "Ana Síndica: [deleted]", "Caio: @Ana anotei", "Ana Síndica: até lá"}
	r.holds(chat, want...)
	r.equal("hits for the deleted text", len(r.find(archive.Filter{Query: "senha"})), 0)
	record := read(r, func(a *archive.Reader) (domain.FullMessage, error) { return a.FullMessage(r.messages(chat)[2].ID) })
	r.equal("revisions", fmt.Sprint(len(record.Revisions), record.Revisions[0].Text), "2às 9")

	r.counts(r.add(android("10:00 Ana: a reunião ficou para sexta", "10:01 Caio: combinado, levo a ata", "10:02 Ana: às 9", "10:02 Ana: senha 1234"), request{}), 0, 4)
	r.equal("updated by the same file", r.add(later, request{}).Updated, 0)
	r.holds(chat, want...)
}

func TestAnExportWithMediaFillsInWhatWasOmitted(t *testing.T) {
	r := newRig(t)
	without := android("10:00 Ana: seguem as fotos", "10:01 Ana: <Mídia oculta>", "10:01 Ana: <Mídia oculta>", "10:02 Caio: <Mídia oculta>", "10:03 Caio: recebi")
	first := r.add(without, request{})
	r.equal("attachments", first.Attachments, importer.Attachments{Omitted: 3})
	with := r.zipped("_chat.txt", android("10:00 Ana: seguem as fotos", "10:01 Ana: IMG-20260325-WA0001.jpg (arquivo anexado)\nvazamento",
		"10:01 Ana: IMG-20260325-WA0002.jpg (arquivo anexado)", "10:02 Caio: laudo.pdf (arquivo anexado)", "10:03 Caio: recebi"),
		"IMG-20260325-WA0001.jpg", "first", "IMG-20260325-WA0002.jpg", "second")
	second := r.add(with, request{})
	r.counts(second, 0, 5)
	r.equal("attachments", second.Attachments, importer.Attachments{Stored: 2, Missing: 1})
	r.warns(second, "1 attachment")
	r.counts(r.add(without, request{}), 0, 5)

	all := r.messages(first.ChatID)
	r.equal("contents", r.content(all[1].ID)+" "+r.content(all[2].ID), "first second")
	r.equal("media", *all[1].Media, domain.Media{Mime: "image/jpeg", Name: "IMG-20260325-WA0001.jpg", Bytes: 5})
	r.equal("hits for the caption", len(r.find(archive.Filter{Query: "vazamento", Types: []domain.MessageType{domain.ImageMessage}})), 1)

	r.ok(os.RemoveAll(r.Profile.Media()))
	r.ok(os.Mkdir(r.Profile.Media(), 0o700))
	r.add(with, request{})
	r.equal("a restored file", r.content(all[2].ID), "second")

	r.add(android("10:00 Ana: seguem as fotos", "10:01 Ana: Mensagem apagada", "10:01 Ana: Mensagem apagada", "10:03 Caio: recebi"), request{Into: string(first.ChatID)})
	r.add(with, request{})
	r.equal("files of deleted messages", r.mediaFolders(), 0)
}

func TestAttachmentNamesChooseNoPath(t *testing.T) {
	r := newRig(t)
	path := r.file("chat.txt", android("10:00 Ana: ../secret.pdf (arquivo anexado)", "10:01 Ana: run.exe (arquivo anexado)"))
	r.ok(os.WriteFile(filepath.Join(filepath.Dir(path), "run.exe"), []byte("x"), 0o600))
	r.ok(os.WriteFile(filepath.Join(filepath.Dir(path), "..", "secret.pdf"), []byte("secret"), 0o600))
	r.equal("attachments", r.run(request{Path: path}).Attachments, importer.Attachments{Stored: 1, Missing: 1})
	stored, err := filepath.Glob(filepath.Join(r.Profile.Media(), "*", "*"))
	r.ok(err)
	r.equal("files", fmt.Sprint(len(stored), filepath.Base(stored[0])), "1file.bin")
}

func TestMeCorrectsEarlierImports(t *testing.T) {
	r := newRig(t)
	r.add(android("08:00 Caio: mais cedo", "10:00 Ana: oi", "10:00 Ana: oi", talk[2]), request{})
	first := r.add(android(talk...), request{})
	r.warns(first, string(importer.GiveOwnerName))
	chat := first.ChatID

	wrong := r.add(android(talk...), request{Me: "ana"})
	r.equal("imported and reattributed", [2]int{wrong.Imported, wrong.Reattributed}, [2]int{0, 3})
	r.holds(chat, "Caio: mais cedo", "me: oi", "me: oi", "Caio: bom dia, o pedido saiu", "me: obrigada")

	r.counts(r.add(android(talk...), request{Me: "Caio"}), 0, 4)
	r.equal("warnings", r.add(android(append(talk[:4:4], "10:09 Caio: de nada")...), request{}).Warnings, []string{})
	r.holds(chat, "me: mais cedo", "Ana: oi", "Ana: oi", "me: bom dia, o pedido saiu", "Ana: obrigada", "me: de nada")

	people := read(r, func(a *archive.Reader) ([]domain.Participant, error) { return a.Participants(chat) })
	r.equal("participants", fmt.Sprint(len(people), people[0].Name, people[0].IsMe, people[1].Name), "2CaiotrueAna")
	r.equal("the owner's, by the index", len(r.find(archive.Filter{Senders: []domain.PersonID{people[0].ID}})), 3)
	r.equal("people named Ana", read(r, func(a *archive.Reader) (int, error) {
		return len(a.FindPeople("Ana", names.Doubtful, archive.Position{})), nil
	}), 1)
}

func TestTheFileMayShowItsOwner(t *testing.T) {
	r := newRig(t)
	r.holds(r.add(android("10:00 Ana: oi", "10:01 Caio: Você apagou esta mensagem", "10:02 Caio: olá"), request{}).ChatID, "Ana: oi", "me: [deleted]", "me: olá")
}

func TestRefusalsChangeNothing(t *testing.T) {
	r := newRig(t)
	r.refuses(android(talk...), request{Me: "Bia"}, `"Ana"`, `"Caio"`)
	r.refuses("lista de compras\n", request{}, "export")
	r.refuses(android(talk...), request{Into: "Ninguém"}, "no chat")
	zipped := r.zipped("_chat.txt", android("10:00 Ana: a.pdf (arquivo anexado)", "10:01 Ana: b.pdf (arquivo anexado)"), "a.pdf", "sound", "b.pdf", "fragile")
	r.refuses(strings.Replace(zipped, "fragile", "damaged", 1), request{}, "damaged")

	ambiguous := "03/04/2026 10:00 - Ana: hi\n"
	r.refuses(ambiguous, request{}, string(chatfile.GiveDateOrder))
	r.add(ambiguous, request{DateOrder: source.DayFirst})
	r.refuses(ambiguous, request{DateOrder: source.MonthFirst}, "another date order")
}

func TestAnotherTimeZoneIsRefused(t *testing.T) {
	r := newRig(t)
	r.add(android(talk...), request{})
	r.in("UTC").refuses(android(talk...), request{}, "read in the time zone "+zoneName, string(importer.MoveToZone))
	later := android(append(talk[:4:4], "10:30 Caio: de nada")...)
	r.in("UTC").refuses(later, request{}, "3h earlier", string(importer.GiveEitherZone))
	r.in("America/Manaus").refuses(later, request{}, "1h later")
	r.in("Asia/Kolkata").refuses(later, request{}, "8h30m earlier")
	r.counts(r.in("America/Bahia").add(later, request{}), 1, 4)
}

func TestOddLinesAreReported(t *testing.T) {
	r := newRig(t)
	result := r.add("Conversa salva por Caio\n"+android(talk...)+"[24/03/2026, 09:00:00] Bia: colado\n", request{Me: "Caio"})
	r.warns(result, "1 line(s) before")
	r.warns(result, "1 line(s) look like")
}

func TestEntriesOutOfPlaceDoNotStretchTheSpan(t *testing.T) {
	opening, closing := android("10:00 Ana: oi", "10:01 Caio: veja"), android("10:05 Ana: certo")
	for name, c := range map[string]struct{ text, warning string }{
		"a group's creation":    {opening + "02/01/2019 08:00 - Ana criou o grupo \"Obra\"\n" + closing, ""},
		"a pasted past date":    {opening + "02/01/2019 08:00 - Assinatura: cartório\n" + closing, "first on line 3"},
		"a pasted agenda":       {opening + "20/05/2026 08:00 - Vistoria: bloco A\n21/05/2026 08:00 - Vistoria: bloco B\n" + closing, "first on line 5"},
		"a past date at last":   {opening + closing + "02/01/2019 08:00 - Assinatura: cartório\n", "first on line 4"},
		"a later date at last":  {opening + closing + "20/05/2026 08:00 - dentista\n", ""},
		"messages a little off": {android("10:01 Caio: veja", "10:00 Ana: oi", "10:05 Ana: certo", "10:04 Caio: ok"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			result := r.add(c.text, request{Me: "Caio"})
			r.equal("span", [2]int64{result.Span.From.Unix(), result.Span.To.Unix()}, [2]int64{at("10:00:00").Unix(), at("10:06:00").Unix()})
			if c.warning == "" {
				r.equal("warnings", result.Warnings, []string{})
			} else {
				r.warns(result, c.warning)
			}
			r.counts(r.add(c.text, request{Me: "Caio"}), 0, result.Imported)
		})
	}
}

// numbered is an export of n distinct messages, perMinute to a minute.
func numbered(n, perMinute int) string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("%02d:%02d %s: mensagem %d", i/perMinute/60, i/perMinute%60, []string{"Ana", "Caio"}[i%2], i)
	}
	return android(lines...)
}

func TestAnInterruptedImportClaimsNothingAndResumes(t *testing.T) {
	r := newRig(t)
	const n = 12_000
	path := r.file("export.txt", numbered(n, 10))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := r.importer().Import(ctx, kindVoice{}, request{Path: path, Progress: func(stage importer.Stage, done, _ int) {
		if stage == importer.Storing && done > 11_000 {
			for ctx.Err() == nil && len(r.find(archive.Filter{})) == 0 { // the first batch is on its way
				time.Sleep(10 * time.Millisecond)
			}
			cancel()
		}
	}})
	r.equal("cancelled", errors.Is(err, context.Canceled), true)
	part := r.find(archive.Filter{})
	r.equal("complete while unfinished", r.coverage(part[0].ChatID, "01:00:00", "02:00:00").Complete, false)

	resumed := r.run(request{Path: path})
	r.counts(resumed, n-len(part), len(part))
	r.equal("chat", resumed.ChatID, part[0].ChatID)
	r.equal("complete", r.coverage(resumed.ChatID, "01:00:00", "02:00:00").Complete, true)
}

func TestACrowdedMinuteKeepsItsOrder(t *testing.T) {
	r := newRig(t)
	repeats := strings.Repeat(android("00:00 Ana: ok"), 600)
	chat := r.add(repeats+numbered(1000, 9999), request{}).ChatID
	r.counts(r.add(repeats+numbered(1500, 9999)+repeats, request{}), 1100, 1600)
	for i, m := range r.messages(chat)[600:2100] {
		r.equal("text", m.Text, fmt.Sprint("mensagem ", i))
	}
}

func TestImportsAtOnceDoNotDouble(t *testing.T) {
	r := newRig(t)
	path := r.file("export.txt", numbered(500, 3))
	var group sync.WaitGroup
	for _, other := range []*rig{r, r.in(zoneName), r.in(zoneName)} {
		group.Go(func() {
			if _, err := other.importer().Import(t.Context(), kindVoice{}, request{Path: path}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	r.equal("messages", len(r.find(archive.Filter{})), 500)
}
