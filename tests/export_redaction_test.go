package tests

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/whatsapp/sandbox"
)

// redactedJSON is a result or a JSON export, each of which states its redaction.
type redactedJSON struct {
	Redaction domain.Redaction `json:"redaction"`
	Hint      string           `json:"hint"`
	Messages  []domain.Entry   `json:"messages"`
}

func TestWhatIsRedactedIsInNoByteOfAnExport(t *testing.T) {
	w, c := plantedAccount(t)
	chat := c.call("list_chats", `{"kind": "direct", "query": "Quirino"}`).Chats[0].ID
	secrets := append(slices.Clone(secretsInPlainLetters), strings.TrimPrefix(chat, "c_"))
	export := func(c *client, fields ...string) result {
		return c.export(`{"backfill": false, ` + strings.Join(fields, ", ") + `}`)
	}
	const dossier = `"selectors": ["Quirino Valadares", "Obra do Quirino", "+` + namelessPhone + `"], "participants": "all"`
	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		formatted := fmt.Sprintf(`"format": %q, "attach_json": true`, format)
		control := w.secretsIn(export(c, dossier, formatted, `"include_media": false`), secrets)
		for _, secret := range secrets {
			isUnshownID := secret == secrets[len(secrets)-1] && format != "json" && format != "pdf"
			w.equal(secret+" in an export with no redaction", slices.Contains(control, secret) || isUnshownID, true)
		}
		volumes := map[string]string{"pdf": "0.12"}[format]
		for _, scope := range []string{
			dossier + `, "zip": true`,
			`"selector": "Quirino Valadares", "include_media": true`,
			`"selector": "+` + namelessPhone + `"`,
			`"selector": "Obra do Quirino", "max_part_mb": ` + cmp.Or(volumes, "0.03"),
			dossier + `, "sender": "Quirino", "query": "zuleica@exemplo.com.br 97531-8642", "context": 1`,
			`"all_chats": true, "include_media": true, "zip": true`,
		} {
			w.equal("found with "+scope, fmt.Sprint(w.secretsIn(export(c, scope, formatted, redactEverything), secrets)), "[]")
		}
	})
	const files = `"all_chats": true, "format": "files", "include_media": true, "zip": true`
	w.equal("enough found in files with no redaction", len(w.secretsIn(export(c, files), secrets)) >= 10, true)
	w.equal("found in files", fmt.Sprint(w.secretsIn(export(c, files, redactEverything), secrets)), "[]")
}

func TestARedactedDocumentKeepsTheEvidenceAndSaysWhatItLacks(t *testing.T) {
	w, c := plantedAccount(t)
	const group = `{"selector": "Obra do Quirino", "backfill": false, ` + redactEverything
	whole := c.export(group + `}`)
	text := w.content(whole.Files[0])
	w.validExport(text)
	stated, pseudonym := as[redactedJSON](w, text), as[redactedJSON](w, whole.raw).Redaction.Removed[3].Mark
	w.equal("the result's counts", fmt.Sprint(as[redactedJSON](w, whole.raw).Redaction), fmt.Sprint(stated.Redaction))
	body, _, _ := strings.Cut(text, `"redaction"`)
	for _, rule := range []int{1, 2, 4} { // whose marks stand for nothing else
		removed := stated.Redaction.Removed[rule]
		w.equal("the count of "+removed.Mark, removed.Count, strings.Count(body, removed.Mark))
	}
	w.equal("half of a number that a cut splits", strings.Contains(text, "(21)"), false)
	w.contains("a mention", text, "@"+pseudonym+" @[Pessoa ")
	w.contains("a file's name", filepath.Base(whole.Files[0].Path), "obra-do-pessoa-")

	inFormats(t, c, exportFormats[1:], func(w *world, c *client, format string) {
		export := c.export(group+`, "format": %s, "attach_json": true}`, format)
		w.equal("files besides the document and its manifest", len(export.Files), 2)
		w.equal("the counts", fmt.Sprint(as[redactedJSON](w, export.raw).Redaction), fmt.Sprint(stated.Redaction))
		text := w.readable(export.Files[0])
		for _, said := range []string{
			"R$ 1.250,00", "05/03/2026", "0001234-56.2026.8.26.0100", "Teresa Pinto", pseudonym, "Dados ocultados nesta cópia", "Os anexos ficaram de fora", "Leia o documento",
			fmt.Sprintf("CPFs, com a marca [CPF]: %d vezes", stated.Redaction.Removed[1].Count),
		} {
			w.contains("the document", text, said)
		}
	})

	split := c.export(group + `, "max_part_mb": 0.02}`)
	w.equal("several volumes", as[exportReport](w, split.raw).Volumes > 1, true)
	w.equal("the CPFs of all volumes", as[redactedJSON](w, split.raw).Redaction.Removed[1], stated.Redaction.Removed[1])

	direct := c.export(`{"selector": "Quirino Valadares", "backfill": false, "format": "txt", "include_media": true, "redact_people": [%s], "redact_text": ["cofer"]}`, "+"+hiddenPersonPhone)
	told := as[redactedJSON](w, direct.raw)
	w.equal("the pseudonym in another export", told.Redaction.Removed[0].Mark, pseudonym)
	w.contains("the advice", told.Hint, "matched nothing")
	w.contains("the document", w.readable(direct.Files[0]), "[oculto]: 0 vezes")
	w.contains("the document", w.readable(direct.Files[0]), "nada foi ocultado neles")
}

func TestARedactionThatCannotBeMadeIsRefused(t *testing.T) {
	w, c := linked(t)
	for fields, code := range map[string]string{
		`"redact_text": [" * "]`: "invalid_request", `"redact_text": ["` + strings.Repeat("a", 501) + `"]`: "invalid_request",
		`"redact_people": [" "]`: "invalid_request", `"redact_people": ["Ninguém Assim"]`: "not_found", `"redact_people": ["Ana"]`: "ambiguous",
	} {
		c.refuses(code, "get_chat", `{"selector": "Marcos", "backfill": false, `+fields+`}`)
	}
	named := w.try("export", "Ana Lima", "--redact-people", "Ana Lima", "-o", filepath.Join(t.TempDir(), "ana-lima.pdf"))
	w.contains("the refusal", named.stderr, "has something that the export is to remove")
}

func TestAHiddenContactLosesEveryNumberAndTheirPlaceAmongTheNames(t *testing.T) {
	const name = "Abel Valadares"
	w, c := shop(t,
		sandbox.Line{Contact: &sandbox.Contact{Phone: hiddenPersonPhone, Name: name}},
		sandbox.Line{Contact: &sandbox.Contact{Phone: witnessPhone, Name: name}},
		sandbox.Line{Group: &sandbox.Group{ID: sandbox.CondoID, Name: "Obra", Members: []string{sandbox.OwnerPhone, hiddenPersonPhone, witnessPhone, brunoPhone}}},
		sandbox.Line{Message: sandbox.Message{Chat: sandbox.CondoID, Sender: hiddenPersonPhone, Time: ago(time.Hour), Text: "o outro é " + witnessPhone[2:]}})
	export := c.export(`{"selector": "Obra", "participants": "all", "backfill": false, "redact_people": ["Abel"]}`)
	w.equal("found", fmt.Sprint(w.secretsIn(export, []string{"valadares", hiddenPersonPhone[4:], witnessPhone[4:]})), "[]")
	w.equal("who follows the owner", as[selectedJSON](w, w.content(export.Files[0])).Participants[1].Name, "Bruno Dias")
}
