package tests

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/store/locks"
	"wamcp/domain/whatsapp/sandbox"
)

// chatsLink is the address of the first link of a screen whose text has words.
func (w *world) chatsLink(s screen, words string) string {
	w.Helper()
	for _, link := range regexp.MustCompile(`(?s)<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>`).FindAllStringSubmatch(s.html, -1) {
		if strings.Contains(screen{html: link[2]}.text(), words) {
			address, _, _ := strings.Cut(html.UnescapeString(link[1]), "#")
			return address
		}
	}
	w.Fatalf("%s has no link that says %q: %s", s.name, words, s.text())
	return ""
}

func (w *world) chatsLacks(what, text, part string) {
	w.Helper()
	if strings.Contains(text, part) {
		w.Errorf("%s has %q: %s", what, part, text)
	}
}

// chatsInOrder checks that a screen says some things, one after the other.
func (w *world) chatsInOrder(s screen, parts ...string) {
	w.Helper()
	rest := s.text()
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			w.Fatalf("%s lacks %q, in the order %q: %s", s.name, part, parts, s.text())
		}
	}
}

// chatsForm sends the first form of a screen that goes to a route, with its hidden fields.
func (v *visitor) chatsForm(s screen, route string) screen {
	v.w.Helper()
	_, form, found := strings.Cut(s.html, `action="`+route+`"`)
	if !found {
		v.w.Fatalf("%s has no form for %s: %s", s.name, route, s.text())
	}
	form, _, _ = strings.Cut(form, "</form>")
	var fields []string
	for _, field := range regexp.MustCompile(`name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(form, -1)[1:] { // the first is the key
		fields = append(fields, field[1], html.UnescapeString(field[2]))
	}
	v.last = s
	return v.post(route, fields...)
}

// chatsNamed opens a chat from the list.
func (v *visitor) chatsNamed(name string) screen {
	v.w.Helper()
	return v.get(v.w.chatsLink(v.awaitText("chats", name), name))
}

// chatsFiles lists the messages of a screen whose file is offered.
func chatsFiles(s screen) (ids []string) {
	for _, match := range regexp.MustCompile(`chat-file\?id=(m_\w+)`).FindAllStringSubmatch(s.html, -1) {
		ids = append(ids, match[1])
	}
	return slices.Compact(ids)
}

func TestThePageListsAndSearchesChats(t *testing.T) {
	w, _ := linked(t)
	v := w.visitPage()

	all := v.awaitText("chats", "Conferido com o WhatsApp")
	for _, words := range []string{sandbox.AnaLimaName, "Combinado! Me avisa quando souber?", sandbox.CondoName, "grupo", "Não lidas: 3"} {
		w.contains("the list", all.text(), words)
	}
	w.chatsLacks("a connected list", all.text(), "incompleto")
	w.chatsLacks("the unread", v.get("chats?view=unread").text(), sandbox.MarcosName)

	w.deliver(sandbox.Message{Chat: sandbox.AnaSouzaPhone, Text: "Obrigada!"})
	waiting := v.awaitText("chats?view=waiting", "1 conversa termina em agradecimento")
	w.chatsInOrder(waiting, "Conseguiu ver o orçamento?", "espera há", "3 mensagens")
	w.chatsLacks("who waits", waiting.text(), "não parece pedir resposta")
	w.contains("with those set aside", v.get(w.chatsLink(waiting, "Mostrar também")).text(), "não parece pedir resposta")

	found := v.get("chats?q=telhados")
	w.contains("a hit", found.html, "<mark>telhado</mark>")
	w.chatsInOrder(found, "pode estar incompleto", sandbox.MarcosName, "não olhou dentro de")
	_, hits, _ := strings.Cut(found.html, "chats-hits")
	opened := v.get(w.chatsLink(screen{html: hits}, sandbox.MarcosName))
	_, target, _ := strings.Cut(opened.html, `data-opens="center"`)
	target, _, _ = strings.Cut(target, "</article>")
	w.contains("the message that a hit leads to", target, "telhado")

	for address, words := range map[string]string{
		"chats?q=ana":                            "Conversas com esse nome",
		"chats?q=dinosauro":                      "a busca foi por “dinossauro”",
		"chats?q=dinossauro+helicóptero":         "Nenhuma delas tem: helicóptero",
		"chats?q=helicóptero":                    "Nenhuma mensagem encontrada",
		"chats?q=bolo&period=março+de+2020":      "de 01/03/2020 até o fim do dia 31/03/2020",
		"chats?q=bolo&period=quando+der":         "Não deu para entender esse período",
		"chats?period=quando+der":                "Não deu para entender esse período",
		"chats?from=nonsense&view=nonsense":      sandbox.AnaLimaName,
		"chat?id=Ana":                            "não é de nenhuma conversa",
		"chats?view=asked":                       "Estou esperando",
		w.chatsLink(all, "Ana Lima") + "&at=m_0": "não está mais guardada",
	} {
		w.contains(address, v.get(address).text(), words)
	}
	w.contains("what was typed, beside its error", v.get("chats?q=-bolo").html, `value="-bolo"`)

	ana := w.chatsLink(all, sandbox.AnaLimaName)
	within := v.get(strings.Replace(ana, "chat?id", "chats?q=bolo&in", 1)).text()
	w.contains("a search in one chat", within, "sem lactose")
	w.chatsLacks("a search in one chat", within, "casamento")

	w.run("config", "set", "read_allow", strings.TrimPrefix(ana, "chat?id="))
	restricted := v.get("chats")
	w.equal("the way to the rule", w.chatsLink(restricted, "Ver as regras"), "rules")
	w.chatsLacks("a restricted list", restricted.text(), sandbox.MarcosName)
	w.chatsLacks("a restricted search", v.get("chats?q=telhado").text(), sandbox.MarcosName)
	w.equal("a chat that may not be read", v.get(opened.name).status, http.StatusUnprocessableEntity)
	for _, id := range chatsFiles(opened) {
		w.equal("its file", v.get("chat-file?id="+id).status, http.StatusUnprocessableEntity)
	}
}

func TestReadingOnThePageLeavesNoTrace(t *testing.T) {
	w, c := linked(t)
	c.close()
	reads := func() string {
		content, _ := os.ReadFile(w.inProfile("reads.json")) // there may be none
		return string(content)
	}
	before := reads()
	p, entrance := w.openWamcp()
	v := w.enter(entrance)
	ana := v.chatsNamed(sandbox.AnaLimaName)
	w.contains("the chat", ana.text(), "Me avisa quando souber?")
	w.contains("a search", v.get("chats?q=telhado").text(), sandbox.MarcosName)
	w.equal("a file", v.get("chat-file?id="+chatsFiles(ana)[0]).status, http.StatusOK)
	w.contains("the unread chats", v.get("chats?view=unread").text(), sandbox.AnaLimaName)
	p.interrupt()

	w.equal("reads.json", reads(), before)
	w.equal("what went to WhatsApp", fmt.Sprint(w.server.Requests(), w.server.Sent()), "[] []")
}

func TestThePagePagesThroughChatsAndMessages(t *testing.T) {
	start := time.Now().In(zone).AddDate(0, 0, -140)
	var lines []sandbox.Line
	for i := range 130 {
		lines = append(lines, sandbox.Line{Message: sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: fmt.Sprintf("recado n%03d", i), Time: start.AddDate(0, 0, i)}})
	}
	for i := range 35 {
		lines = append(lines, sandbox.Line{Message: sandbox.Message{Chat: fmt.Sprint(5511900000100 + i), Text: fmt.Sprintf("cliente n%03d", i), Time: start}})
	}
	w := newWorld(t, sandbox.Options{AllHistory: true}, lines...)
	w.link()
	v := w.visitPage()
	numbers := regexp.MustCompile(`n\d{3}\b`)
	walk := func(s screen, link string) (seen []string, last screen) {
		for ; ; s = v.get(w.chatsLink(s, link)) {
			seen = append(seen, numbers.FindAllString(s.text(), -1)...)
			if !strings.Contains(s.text(), link) {
				slices.Sort(seen)
				return seen, s
			}
		}
	}
	chats, _ := walk(v.get("chats"), "Próxima página")
	w.equal("chats, each once", fmt.Sprint(len(chats), len(slices.Compact(chats))), "36 36")
	hits, _ := walk(v.get("chats?q=recado"), "Próxima página")
	newest := v.chatsNamed("55 11 90000-0001")
	backwards, oldest := walk(newest, "Mensagens anteriores")
	forwards, _ := walk(oldest, "Mensagens seguintes")
	for _, seen := range [][]string{hits, backwards, forwards} {
		w.equal("messages, each once", fmt.Sprint(len(seen), len(slices.Compact(seen))), "130 130")
	}
	w.chatsInOrder(oldest, "Podem faltar mensagens antes de", "n000")
	w.chatsLacks("a page far from the gap", newest.text(), "Podem faltar")

	atDay := v.get(newest.name + "&period=" + start.AddDate(0, 0, 20).Format(time.DateOnly))
	w.equal("the first message of a day", numbers.FindString(atDay.text()), "n020")
	w.chatsLacks("a day with a message", atDay.text(), "Não há mensagem desse período")
	w.chatsInOrder(v.get(newest.name+"&period=ontem"), "Não há mensagem desse período", "n129")

	news := html.UnescapeString(regexp.MustCompile(`chat-end\?[^"]*`).FindString(newest.html))
	w.chatsLacks("the end", v.get(news).text(), "Chegaram")
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "Novidade"})
	w.contains("what came", v.get(w.chatsLink(v.awaitText(news, "Chegaram mensagens novas"), "Chegaram")).text(), "Novidade")
}

func TestThePageShowsAGapAndAsksThePhone(t *testing.T) {
	w, _ := linked(t)
	w.run("config", "set", "backfill_timeout", "1s")
	v := w.visitPage()
	marcos := v.chatsNamed(sandbox.MarcosName)
	w.chatsInOrder(marcos, "histórico parcial", "Podem faltar mensagens antes de", "Pedir ao celular", "Alguma novidade sobre o desconto")
	w.chatsInOrder(marcos, "Aceito conversar sobre um acordo", "O texto anterior não chegou", "editada")
	offer := w.deliver(sandbox.Message{Chat: sandbox.MarcosPhone, Text: "Pago na sexta"})
	w.deliver(sandbox.Message{Chat: sandbox.MarcosPhone, Text: "Pago no mês que vem", Edit: offer})
	w.chatsInOrder(v.awaitText(marcos.name, "Pago no mês que vem"), "Pago no mês que vem", "Texto anterior", "Pago na sexta", "editada")

	activity := w.chatsLink(marcos, "Atividade") + "&count=1&period=últimos+2+anos"
	w.chatsInOrder(v.get(activity), "Mensagens por mês", "Listrado", "não se sabe", "pelo menos", "0 mensagens", "Quem escreveu quanto", sandbox.MarcosName)

	w.fault(sandbox.DenyHistory, sandbox.Always)
	refused := v.awaitText(v.chatsForm(marcos, "chat-ask-phone").name, "O celular recusou")
	w.equal("the other way", w.chatsLink(refused, "Importar a conversa"), "import")
	w.fault(sandbox.Clear, 0)

	whole := v.awaitText(v.chatsForm(refused, "chat-ask-phone").name, "O celular enviou tudo")
	w.chatsInOrder(whole, "Início da conversa", "Contrato assinado", "Alguma novidade sobre o desconto")
	w.chatsLacks("a whole chat", whole.text(), "Podem faltar")
	w.chatsLacks("its chart", v.get(activity).text(), "não se sabe")

	w.equal("a form that leads elsewhere", v.post("chat-ask-phone", "route", "//example.invalid").status, http.StatusUnprocessableEntity)
}

func TestThePageSaysSinceWhenItHasNotChecked(t *testing.T) {
	const away = 3 * time.Hour // by WhatsApp's clock, the sync is that long ago
	w := newWorld(t, sandbox.Options{ClockOffset: -away}, sandbox.Line{Message: sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "Oi", Time: time.Now().Add(-2 * away)}})
	w.link().close()
	w.fault(sandbox.Refuse, sandbox.Always)
	v := w.visitPage()
	w.chatsInOrder(v.get("chats?view=unread"), "pode estar incompleto", "pela última vez", "Isso vale só para as mensagens que estão neste computador")
	w.chatsInOrder(v.chatsNamed("55 11 90000-0001"), "Oi", "Podem faltar mensagens a partir de", "não conseguiu conferir")
}

func TestThePageShowsChatsWithNoAccount(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	v := w.visitPage()
	w.equal("the way out", w.chatsLink(v.get("chats"), "Conectar o WhatsApp"), "link")
	w.contains("a search", v.get("chats?q=bolo").text(), "pode estar incompleto")

	file := filepath.Join(w.TempDir(), "Conversa do WhatsApp com Heitor.txt")
	w.ok(os.WriteFile(file, []byte("15/03/2021 09:02 - Marcos: Bom dia\n19/04/2021 14:05 - Heitor: O boleto veio\n"), 0o600)) // invented
	w.run("import", file)
	imported := v.chatsNamed("Heitor")
	w.chatsInOrder(imported, "importada de arquivo", "Podem faltar mensagens antes de", "Bom dia", "O boleto veio", "Nenhum arquivo importado abrange")
	w.chatsLacks("a chat that only a file has", imported.text(), "Pedir ao celular")
	w.contains("its chart", v.get(w.chatsLink(imported, "Atividade")+"&count=1").text(), "Mensagens por dia")
}

func TestThePageSaysThatTheSearchIsBeingPrepared(t *testing.T) {
	w := inRelease3(t, `WITH RECURSIVE numbers (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < 25000)
		INSERT INTO messages SELECT (1700000000 + n) << 16, n << 12, $ANA, 1, 0, 0, n, 'oi', '' FROM numbers`,
		`UPDATE parties SET messages = messages + 25000 WHERE id = $ANA`)
	lock := locks.New(w.inProfile("index.lock")) // while this is held, no process goes on with the index
	w.ok(lock.Lock())
	defer lock.Close()
	w.chatsInOrder(w.visitPage("--offline").get("chats?q=ana"), "Conversas com esse nome", sandbox.AnaLimaName, "A busca está sendo preparada")
}

func TestThePageShowsAGapBetweenMessages(t *testing.T) {
	daysAgo := func(n int) time.Time { return time.Now().In(zone).AddDate(0, 0, -n) }
	var lines []sandbox.Line
	for i, words := range []string{"primeira", "removida", "terceira"} {
		lines = append(lines, sandbox.Line{Message: sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: words, Time: daysAgo(9 - 3*i)}})
	}
	w := newWorld(t, sandbox.Options{AllHistory: true}, lines...)
	c := w.link()
	c.carryThrough(c.call("send_message", `{"kind": "purge_local", "query": "removida"}`))
	v := w.visitPage()
	chat := v.chatsNamed("55 11 90000-0001")
	w.chatsInOrder(chat, "histórico parcial", "primeira", "Podem faltar mensagens", "foram apagadas", "terceira")
	w.chatsInOrder(v.get(w.chatsLink(chat, "Atividade")+"&count=1"), "Ver os números",
		daysAgo(7).Format("02/01/2006")+" 0 mensagens", daysAgo(6).Format("02/01/2006")+" não se sabe", daysAgo(3).Format("02/01/2006")+" 1 mensagem")
}

// chatsRunnable is an invented attachment that would change the title of a page in which it ran.
const chatsRunnable = `<svg xmlns="http://www.w3.org/2000/svg"><script>document.title = "ran"</script></svg>`

func TestNoAttachmentRunsOnThePage(t *testing.T) {
	file := func(kind sandbox.MediaKind, mime, name string) sandbox.Message {
		return sandbox.Message{Media: &sandbox.Media{Kind: kind, Mime: mime, Name: name, Data: []byte(chatsRunnable + name + mime)}}
	}
	note := sandbox.SpokenNote()
	w, _ := chatWithAna(t,
		file(sandbox.Document, "text/html", "../pagina\u202e.html"), file(sandbox.Image, "image/svg+xml", ""), file(sandbox.Document, "image/png", "mentira.png"),
		sandbox.Message{Media: &note},
		sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Image, Data: []byte("grande"), StatedBytes: 6 << 20}},
		sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Video, Data: []byte("enorme"), StatedBytes: 3 << 30}},
		sandbox.Message{Text: "<script>alert(1)</script> \u202eodatrevni javascript:alert(1) https://example.invalid/a?b=\"c *negrito*"},
	)
	v := w.visitPage()
	chat := v.chatsNamed(sandbox.AnaLimaName)
	for _, part := range []string{"&lt;script&gt;", `<a href="https://example.invalid/a?b=" rel="noreferrer"`, `<span class="bold">negrito</span>`, "Grande demais"} {
		w.contains("the chat", chat.html, part)
	}
	for _, part := range []string{"<script>", "\u202e", `href="javascript`} {
		w.chatsLacks("the chat", chat.html, part)
	}
	w.equal("pictures that load with no click", strings.Count(chat.html, "chat-picture?"), 1)
	ids := chatsFiles(chat)
	w.equal("files on offer", len(ids), 5)

	for _, route := range []string{"chat-file", "chat-picture"} {
		for i, served := range []string{"application/octet-stream", "application/octet-stream", "image/png"} {
			got := v.awaitText(route+"?id="+ids[i], "document.title")
			w.equal("the type", got.header.Get("Content-Type"), served)
			w.equal("a download", strings.HasPrefix(got.header.Get("Content-Disposition"), "attachment"), served != "image/png")
			w.equal("sniffing", got.header.Get("X-Content-Type-Options"), "nosniff")
			w.equal("a sandbox", slices.Contains(got.header.Values("Content-Security-Policy"), "sandbox allow-downloads"), true)
		}
	}

	part, err := http.NewRequest(http.MethodGet, v.folder+"chat-file?id="+ids[3], nil)
	w.ok(err)
	part.Header.Set("Range", "bytes=100-199")
	response, err := v.client.Do(part)
	w.ok(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	w.ok(err)
	w.equal("part of a recording", fmt.Sprint(response.StatusCode, response.Header.Get("Content-Type"), bytes.Equal(content, note.Data[100:200])), "206audio/oggtrue")
}

func TestThePageFetchesAFileOnlyWhenAsked(t *testing.T) {
	expired := func(content string) sandbox.Message {
		return sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Image, Data: []byte(content), Expired: true}}
	}
	w, _ := chatWithAna(t, expired("foto antiga"), expired("outra"))
	v := w.visitPage()
	ids := chatsFiles(v.chatsNamed(sandbox.AnaLimaName))
	id := ids[0]
	w.equal("before it is asked for", strings.TrimSpace(v.get("chat-fetch?id="+id).html), "{}")

	w.fault(sandbox.MediaGone, sandbox.Always)
	w.equal("a file that is gone", v.get("chat-file?id="+id).status, http.StatusUnprocessableEntity)
	w.contains("the reason", v.get("chat-fetch?id="+id).html, "celular")
	w.fault(sandbox.Clear, 0)
	w.equal("another try", v.get("chat-file?id="+id).html, "foto antiga")

	w.fault(sandbox.PhoneSilent, sandbox.Always)
	w.equal("a picture that waits for the phone", v.get("chat-picture?id="+ids[1]).status, http.StatusAccepted)
	w.contains("what the screen is told", v.get("chat-fetch?id="+ids[1]).html, `"waiting":true`)
}

func TestThePageTranscribesARecordingOnce(t *testing.T) {
	note := voiceNote(3)
	w, _ := chatWithAna(t, sandbox.Message{Media: &note})
	v := w.visitPage()
	chat := v.chatsNamed(sandbox.AnaLimaName)
	w.equal("with no speech set up", w.chatsLink(chat, "Instalar a transcrição"), "computer")

	release := make(chan struct{})
	requests := w.speechService(func(r *http.Request, _ int64) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	oneTab, otherTab := v.awaitText(chat.name, "Transcrever"), v.get(chat.name)
	working := v.chatsForm(oneTab, "chat-transcribe")
	w.contains("meanwhile", working.text(), "Transcrevendo")
	v.chatsForm(otherTab, "chat-transcribe")
	close(release)
	v.awaitText(html.UnescapeString(regexp.MustCompile(`chat-transcript\?[^"]*`).FindString(working.html)), "recado3")
	w.chatsInOrder(v.get(chat.name), "feita por máquina", "recado3")
	w.equal("requests to the speech service", requests.Load(), int32(1))
}
