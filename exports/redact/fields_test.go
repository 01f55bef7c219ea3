package redact_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/exports/redact"
)

// ownWords are the fields that only wamcp writes, by their struct or by their type. Any other string must be redacted.
var ownWords = []string{
	"MessageID", "MessageType", "ChatKind", "NameSource", "PaperKind", "PaperFlag", "Day", "AttemptKind", "Attendance", "Absence",
	"StopReason", "GapCause", "BackupSource", "Listing",
	"Paper.Bank", "Paper.Model", "Paper.Month", "Entry.TranscriptBy", "Heading.Timezone", "ImportedSpan.SHA256", "ImportedSpan.Timezone", "Period.ReadAs",
	"Heading.Redaction", "Entry.File", "Seals", // the last two have the names of files, which are made of a chat's redacted name
}

// walk visits each string that others may have written. With fill, it first gives each pointer and slice an element.
func walk(t *testing.T, v reflect.Value, path string, fill bool, visit func(path string, v reflect.Value)) {
	if slices.Contains(ownWords, v.Type().Name()) || v.Type() == reflect.TypeFor[time.Time]() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		visit(path, v)
	case reflect.Pointer:
		if fill {
			v.Set(reflect.New(v.Type().Elem()))
		}
		walk(t, v.Elem(), path, fill, visit)
	case reflect.Slice:
		if fill {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		walk(t, v.Index(0), path, fill, visit)
	case reflect.Struct:
		for i := range v.NumField() {
			if name := v.Type().Field(i).Name; !slices.Contains(ownWords, v.Type().Name()+"."+name) {
				walk(t, v.Field(i), path+"."+name, fill, visit)
			}
		}
	case reflect.Bool, reflect.Int, reflect.Int64, reflect.Float64:
	default:
		t.Errorf("%s is of a kind that this test cannot look into", path)
	}
}

// planted returns a value with a secret in every string, and the IDs given.
func planted[T any](t *testing.T, person domain.PersonID, chat domain.ChatID) (value T) {
	walk(t, reflect.ValueOf(&value).Elem(), "", true, func(_ string, v reflect.Value) {
		switch v.Interface().(type) {
		case domain.PersonID:
			v.SetString(string(person))
		case domain.ChatID:
			v.SetString(string(chat))
		default:
			v.SetString("do segredo")
		}
	})
	return value
}

func checkEveryField[T any](t *testing.T, apply func(*redact.Redactor, T) T) {
	for person, chat := range map[domain.PersonID]domain.ChatID{marcos.IDs[0]: marcos.Chats[0], "p_other": "c_other"} {
		original := planted[T](t, person, chat)
		redacted := apply(redact.New(redact.Rules{People: []redact.Person{marcos}, Texts: []string{"segredo"}}), original)
		walk(t, reflect.ValueOf(redacted), "", false, func(path string, v reflect.Value) {
			if strings.Contains(v.String(), "segredo") || strings.Contains(v.String(), string(marcos.IDs[0][2:])) {
				t.Errorf("%s is %q: redact it, or list it in ownWords", path, v)
			}
		})
		if !reflect.DeepEqual(original, planted[T](t, person, chat)) {
			t.Error("something that the original points to was changed")
		}
	}
}

func TestEveryFieldOfAnEntryIsRedacted(t *testing.T) {
	checkEveryField(t, func(r *redact.Redactor, e domain.Entry) domain.Entry {
		r.Entry(&e)
		return e
	})
}

func TestEveryFieldOfAHeadingIsRedacted(t *testing.T) { checkEveryField(t, (*redact.Redactor).Heading) }

func TestAHiddenPersonsCardLosesTheirOtherNamesAndNumbers(t *testing.T) {
	r := redact.New(redact.Rules{People: []redact.Person{marcos}})
	kept := domain.ContactCard{Name: "Bia", Phones: []string{"+5521912345678"}}
	m := domain.Message{Details: domain.Details{Contacts: []domain.ContactCard{{Name: "Marcão", Phones: []string{"+551133334444", "+5511987654321"}}, kept}}}
	r.Message(&m)
	want := []domain.ContactCard{{Name: "[" + r.Pseudonym(marcos.IDs[0], "") + "]", Phones: []string{"[telefone]", "[telefone]"}}, kept}
	if !reflect.DeepEqual(m.Contacts, want) {
		t.Errorf("got %v, want %v", m.Contacts, want)
	}
}

func TestPeopleWhomOnlyNumbersToldApartStayApart(t *testing.T) {
	person := func(id domain.PersonID, name, phone string) domain.Participant {
		return domain.Participant{Person: domain.Person{ID: id, Name: name, PlainName: name, Phone: phone}}
	}
	head := redact.New(redact.Rules{Phones: true}).Heading(domain.Heading{Participants: []domain.Participant{
		person("p_a", "João", "+5511987654321"), person("p_b", "João", "+5511987654322"),
		person("p_c", "+5511987654323", "+5511987654323"), person("p_d", "+55∙∙∙∙∙∙∙∙∙24", ""), person("p_e", "+5511987654325", "+5511987654325"),
	}})
	seen := map[string]bool{}
	for _, p := range head.Participants {
		shown := p.Name + " " + p.Phone
		if seen[shown] || strings.Contains(shown, "+55") {
			t.Errorf("%s is shown as %q", p.ID, shown)
		}
		seen[shown] = true
	}
}
