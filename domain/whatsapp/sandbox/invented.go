package sandbox

import (
	"slices"
	"time"
)

// The people and groups of InventedAccount. Every name and number is invented.
const (
	OwnerName  = "Renata Campos" // runs a cake shop
	OwnerPhone = "5511900000000"

	AnaLimaName  = "Ana Lima" // a friend; both wrote, most recently yesterday evening
	AnaLimaPhone = "5511900000001"

	AnaSouzaName  = "Ana Souza" // the accountant, who makes "Ana" ambiguous
	AnaSouzaPhone = "5511900000002"

	MarcosName  = "Marcos Oliveira" // the shop's landlord, in a dispute of 20 months; addressed by number
	MarcosPhone = "5511900000003"

	MotherName  = "Mãe"
	MotherPhone = "5511900000004"

	SupplierName  = "Zé do Queijo" // registered without the ninth digit; dialled as (31) 98888-0005
	SupplierPhone = "553188880005"

	LawyerName  = "Dr. Paulo"
	LawyerPhone = "5511900000006"

	CustomerName  = "Júlia Prado" // self-chosen, not saved; waits for an answer, and the owner never wrote to her
	CustomerPhone = "5511900000007"

	HiddenName  = "Vizinho do 72" // self-chosen; a member of the condominium known only by LID
	HiddenPhone = "5511900000008"

	CondoName = "Condomínio Jardim das Acácias"
	CondoID   = "120363000000000101@g.us"

	FamilyName = "Família"
	FamilyID   = "120363000000000102@g.us"
)

// inventedPeople holds the people of the scripts under the names that the scripts give them.
var inventedPeople = []struct {
	role string
	Contact
}{
	{"eu", Contact{Phone: OwnerPhone, PushName: OwnerName, About: "Bolos por encomenda 🍰"}},
	{"ana", Contact{Phone: AnaLimaPhone, Name: AnaLimaName, PushName: "Aninha", About: "Mãe do Léo 🦖"}},
	{"souza", Contact{Phone: AnaSouzaPhone, Name: AnaSouzaName, PushName: "Ana Souza Contabilidade"}},
	{"marcos", Contact{Phone: MarcosPhone, Name: MarcosName, PushName: "Marcos", Addressing: ByNumber}},
	{"mae", Contact{Phone: MotherPhone, Name: MotherName, PushName: "Lúcia Campos", Addressing: ByNumber}},
	{"ze", Contact{Phone: SupplierPhone, Name: SupplierName, PushName: "José Queijos da Serra"}},
	{"paulo", Contact{Phone: LawyerPhone, Name: LawyerName, PushName: "Paulo Teixeira", About: "Advocacia imobiliária"}},
	{"julia", Contact{Phone: CustomerPhone, PushName: CustomerName}},
	{"vizinho", Contact{Phone: HiddenPhone, PushName: HiddenName, Addressing: LIDOnly}},
	{"celia", Contact{Phone: "5511900000009", Name: "Célia Síndica", PushName: "Célia"}},
	{"joao", Contact{Phone: "5511900000010", Name: "João Zelador", PushName: "João"}},
	{"bia", Contact{Phone: "5511900000011", PushName: "Beatriz 🌻"}},
	{"otavio", Contact{Phone: "5511900000012", PushName: "Otávio Reis"}},
	{"tiago", Contact{Phone: "5511900000013", Name: "Tiago Irmão", PushName: "Tiago"}},
}

// InventedAccount is the phone of a Brazilian shop owner, for a Server with the default Phone.
// All of it is invented: people, numbers, places, amounts and conversations.
//
// The result depends on now alone. Messages are dated in days before now, at hours of now's
// zone, and the newest are from yesterday evening.
func InventedAccount(now time.Time) []Line {
	var lines []Line
	for _, who := range inventedPeople {
		lines = append(lines, Line{Contact: &who.Contact})
	}
	lines = append(lines,
		Line{Group: &Group{
			ID: CondoID, Name: CondoName, Description: "Avisos e assuntos do condomínio. Silêncio das 22h às 7h.",
			Admins: phonesOf("celia"), Members: phonesOf("joao", "ana", "bia", "otavio", "vizinho"),
		}},
		Line{Group: &Group{ID: FamilyID, Name: FamilyName, Admins: phonesOf("eu", "mae"), Members: phonesOf("tiago")}},
	)
	return slices.Concat(lines,
		script("condominio", CondoID, now),
		script("familia", FamilyID, now),
		script("ana-lima", AnaLimaPhone, now),
		script("ana-souza", AnaSouzaPhone, now),
		script("marcos", MarcosPhone, now),
		script("mae", MotherPhone, now),
		script("fornecedor", SupplierPhone, now),
		script("advogado", LawyerPhone, now),
		script("cliente", CustomerPhone, now),
	)
}

func phoneOf(role string) string {
	for _, who := range inventedPeople {
		if who.role == role {
			return who.Phone
		}
	}
	panic("sandbox: nobody plays " + role)
}

func phonesOf(roles ...string) (phones []string) {
	for _, role := range roles {
		phones = append(phones, phoneOf(role))
	}
	return phones
}
