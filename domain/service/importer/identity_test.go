package importer_test

import (
	"testing"

	"wamcp/domain"
	"wamcp/domain/service/importer"
	"wamcp/domain/store/archive"
)

const bruno domain.Address = "5511990000005@s.whatsapp.net"

// withBruno is [linked], with another contact and a name for the owner.
func withBruno(t *testing.T, more ...domain.Name) *rig {
	r := linked(t)
	more = append(more,
		domain.Name{Person: bruno, Source: domain.SavedName, Name: "Bruno Conceição"},
		domain.Name{Person: me, Source: domain.ChosenName, Name: "Caio"})
	r.ok(r.Archive.Apply(t.Context(), domain.Batch{Names: more}, archive.WriteOptions{}))
	return r
}

func between(one, other string) string {
	return android("09:00 "+one+": te devo 500", "09:01 "+other+": ok")
}

func TestOnePersonsWordsAreNotGivenToAnother(t *testing.T) {
	r := withBruno(t, domain.Name{Person: bia, Source: domain.ChosenName, Name: "Bruno Conceição", At: at("08:00:00")})
	intoAna := request{Into: "Ana Lima"}
	for _, name := range []string{"Bruno Conceição", "bruno conceicao", "Bruno", "+55 11 99000-0005"} {
		r.refuses(between(name, "Caio"), intoAna, "Bruno Conceição (+5511990000005)", string(importer.ClaimFormerName))
	}
	r.refuses(between("+55 21 98888-7777", "Caio"), intoAna, "another number")
	r.refuses(between("Bruno Conceição", "Cacá"), intoAna, "Bruno Conceição")
	r.refuses(between("Bruno Conceição", "Caio"), request{Into: "+5511990000002"}, "would pass for")
	r.refuses(between("Bruno Conceição", "Ana Lima"), intoAna, "would become yours")
	r.refuses(between("Ana Lima", "Caio"), request{Into: "Ana Lima", Me: "Ana Lima"}, "would become yours")
	r.refuses(between("Aninha", "Caio"), request{Into: "Ana Lima", Me: "Aninha"}, "would pass for")
	r.refuses(between("Bruno Conceição", "Caio"), request{Me: "Bruno Conceição"}, "would become yours")
	r.refuses(android(`08:00 Zé criou o grupo "Obra"`)+between("Zé", "Caio"), intoAna, "of a group")
	r.refuses(between("Zé", "Caio"), request{Into: "Ana Lima", Senders: map[string]string{"Zé": "+5511990000005"}}, "not in the chat")

	for text, into := range map[string]string{android("09:00 Caio: te devo 500"): "Ana Lima", between("Bruno Conceição", "Caio"): "Bloco"} {
		_, err := r.importer().Import(t.Context(), kindVoice{}, request{Path: r.file(titled("Bruno Conceição"), text), Into: into})
		r.equal("Bruno's file is refused by "+into, domain.HasCode(err, domain.InvalidRequest), true)
	}
}

func TestARenamedContactHasAWayIn(t *testing.T) {
	for name, req := range map[string]request{
		"Vizinha":           {},
		"Ana":               {},
		"Bruno Conceição":   {Senders: map[string]string{"bruno conceicao": "Ana Lima"}},
		"+55 21 98888-7777": {Senders: map[string]string{"+5521988887777": "Ana Lima"}},
	} {
		r := withBruno(t)
		req.Into = "Ana Lima"
		result := r.add(between(name, "Caio"), req)
		r.holds(result.ChatID, "Ana Lima: te devo 500", "me: ok")
		r.equal("warnings for "+name, len(result.Warnings), 1-len(req.Senders))
	}

	r := withBruno(t)
	r.history(said(ana, ana, "09:02:10", "pago na sexta-feira, sem falta"))
	text := between("Bruno Conceição", "Caio") + android("09:02 Bruno Conceição: pago na sexta-feira, sem falta")
	r.holds(r.add(text, request{Into: "Ana Lima"}).ChatID, "Ana Lima: te devo 500", "me: ok", "Ana Lima: pago na sexta-feira, sem falta")

	r = withBruno(t)
	result := r.add(between("Ana Lima", "Bruno Conceição"), request{Into: "Ana Lima", Senders: map[string]string{"Bruno Conceição": "me"}})
	r.holds(result.ChatID, "Ana Lima: te devo 500", "me: ok")
}

func TestANamesakeInAGroupIsNotTakenForAContact(t *testing.T) {
	r := withBruno(t,
		domain.Name{Person: "5511990000006@s.whatsapp.net", Source: domain.SavedName, Name: "Caio"},
		domain.Name{Person: bia, Source: domain.ChosenName, Name: "Bruno Conceição", At: at("08:00:00")})
	r.ok(r.Archive.Apply(t.Context(), domain.Batch{Chats: []domain.ChatUpdate{{Chat: block, Members: []domain.Member{{Person: bia}}}}}, archive.WriteOptions{}))
	result := r.add(between("Bruno Conceição", "Caio"), request{Into: "Bloco"})
	r.equal("senders", result.Senders, []importer.Sender{{Name: "Bruno Conceição", Messages: 1}, {Name: "Caio", Messages: 1}})

	result = r.add(between("Bruno Conceição", "Caio"), request{Into: "Bloco", Me: "Caio", Senders: map[string]string{"Bruno Conceição": "+5511990000002"}})
	r.holds(result.ChatID, "~Bruno Conceição: te devo 500", "me: ok")
}
