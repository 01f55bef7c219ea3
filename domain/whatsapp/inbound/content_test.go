package inbound_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/proto"

	"wamcp/domain"
)

type contentCase struct {
	name, message string
	want          domain.Incoming
}

func text(s string) domain.Incoming { return domain.Incoming{Type: domain.TextMessage, Text: s} }

func row(kind domain.MessageType, text string, details domain.Details) domain.Incoming {
	return domain.Incoming{Type: kind, Text: text, Details: details}
}

func media(kind domain.MessageType, caption string, m domain.Media) domain.Incoming {
	return row(kind, caption, domain.Details{Media: &m})
}

func payment(text string, p domain.Payment) domain.Incoming {
	return row(domain.PaymentMessage, text, domain.Details{Payment: &p})
}

func unsupported(text, name string) domain.Incoming {
	return row(domain.UnsupportedMessage, text, domain.Details{Unsupported: name})
}

func notice(kind domain.NoticeKind, value string) domain.Incoming {
	return domain.Incoming{Type: domain.SystemMessage, Notice: &domain.Notice{Kind: kind, Value: value}}
}

func flow(name, params string) string {
	quoted, _ := json.Marshal(params)
	return fmt.Sprintf(`{"interactiveMessage":{"body":{"text":"Olá"},"nativeFlowMessage":{"buttons":[{"name":%q,"buttonParamsJSON":%s}]}}}`, name, quoted)
}

func form(params string) string {
	quoted, _ := json.Marshal(params)
	return fmt.Sprintf(`{"interactiveResponseMessage":{"body":{"text":"Enviado"},"nativeFlowResponseMessage":{"paramsJSON":%s}}}`, quoted)
}

func unified(data string) string {
	quoted, _ := json.Marshal([]byte(data))
	return fmt.Sprintf(`{"richResponseMessage":{"unifiedResponse":{"data":%s}}}`, quoted)
}

const pollJSON = `{"name":"Pizza?","selectableOptionsCount":1,"options":[{"optionName":"Sim "},{"optionName":"Não"}]}`

var pollRow = row(domain.PollMessage, "Pizza?", domain.Details{Poll: &domain.Poll{Options: []domain.PollOption{{Name: "Sim "}, {Name: "Não"}}}})

var contentCases = []contentCase{
	{"text", `{"conversation":"Bom dia"}`, text("Bom dia")},
	{"text beside a sender key", `{"conversation":"Oi","senderKeyDistributionMessage":{}}`, text("Oi")},
	{"forged mention", `{"conversation":"\ufdd0x\ufdd1"}`, text("\ufffdx\ufffd")},
	{"forward", `{"extendedTextMessage":{"text":"Veja","contextInfo":{"isForwarded":true}}}`, row(domain.TextMessage, "Veja", domain.Details{Forwarded: true})},
	{"disappearing", `{"ephemeralMessage":{"message":{"conversation":"Oi"}}}`, row(domain.TextMessage, "Oi", domain.Details{Disappearing: true})},
	{"wrappers that whatsmeow leaves", `{"spoilerMessage":{"message":{"groupMentionedMessage":{"message":{"conversation":"Oi"}}}}}`, text("Oi")},

	{"image", `{"imageMessage":{"caption":"Nota","mimetype":"image/jpeg","fileLength":9}}`, media(domain.ImageMessage, "Nota", domain.Media{Mime: "image/jpeg", Bytes: 9})},
	{"round video", `{"ptvMessage":{"seconds":4}}`, media(domain.VideoMessage, "", domain.Media{Seconds: 4})},
	{"voice note", `{"audioMessage":{"PTT":true,"seconds":7}}`, media(domain.AudioMessage, "", domain.Media{Seconds: 7, Voice: true})},
	{"captioned document", `{"documentWithCaptionMessage":{"message":{"documentMessage":{"caption":"Assine","fileName":" a\ufdd0.pdf"}}}}`,
		media(domain.DocumentMessage, "Assine", domain.Media{Name: "a\ufffd.pdf"})},
	{"Lottie", `{"lottieStickerMessage":{"message":{"stickerMessage":{}}}}`, media(domain.StickerMessage, "", domain.Media{})},
	{"album", `{"albumMessage":{"expectedImageCount":2,"expectedVideoCount":1}}`, notice(domain.NoticeAlbum, "3")},
	{"album item", `{"associatedChildMessage":{"message":{"imageMessage":{}}},"messageContextInfo":{"messageAssociation":{"associationType":"MEDIA_ALBUM"}}}`,
		media(domain.ImageMessage, "", domain.Media{})},

	{"location", `{"locationMessage":{"degreesLatitude":-23.5,"degreesLongitude":-46.6,"name":"Loja","address":"Rua A"}}`,
		row(domain.LocationMessage, "", domain.Details{Location: &domain.Location{Latitude: -23.5, Longitude: -46.6, Name: "Loja", Address: "Rua A"}})},
	{"live location", `{"liveLocationMessage":{"degreesLatitude":1,"caption":"Indo"}}`,
		row(domain.LocationMessage, "Indo", domain.Details{Location: &domain.Location{Latitude: 1, Live: true}})},
	{"location nowhere", `{"locationMessage":{"degreesLatitude":"NaN","name":"Loja"}}`, unsupported("Loja", "locationMessage")},
	{"location at infinity", `{"liveLocationMessage":{"degreesLongitude":"Infinity"}}`, unsupported("", "liveLocationMessage")},
	{"contacts", `{"contactsArrayMessage":{"contacts":[
		{"displayName":"Zé","vcard":"BEGIN:VCARD\nitem1.TEL;waid=5511900000009:(11) 90000-0009\nTEL;type=WORK:3000-0000\nEND:VCARD"},
		{"vcard":"BEGIN:VCARD\r\nFN:Lia\r\n  Reis\r\nEND:VCARD"}]}}`,
		row(domain.ContactMessage, "", domain.Details{Contacts: []domain.ContactCard{{Name: "Zé", Phones: []string{"+5511900000009", "3000-0000"}}, {Name: "Lia Reis"}}})},

	{"poll", `{"pollCreationMessage":` + pollJSON + `}`, pollRow},
	{"poll 2", `{"pollCreationMessageV2":` + pollJSON + `}`, pollRow},
	{"poll 3", `{"pollCreationMessageV3":` + pollJSON + `}`, pollRow},
	{"poll 4", `{"pollCreationMessageV4":{"message":{"pollCreationMessage":` + pollJSON + `}}}`, pollRow},
	{"poll 5", `{"pollCreationMessageV5":` + pollJSON + `}`, pollRow},
	{"poll 6", `{"pollCreationMessageV6":` + pollJSON + `}`, pollRow},
	{"poll results", `{"pollResultSnapshotMessage":{"name":"Pizza?","pollVotes":[{"optionName":"Sim","optionVoteCount":3}]}}`, text("Pizza?\nSim: 3")},
	{"event with an absurd end", `{"eventMessage":{"name":"Assembleia","description":"Obras","startTime":1750003600,"endTime":999999999999,"location":{"name":"Salão"}}}`,
		row(domain.EventMessage, "Assembleia\nObras", domain.Details{Event: &domain.Event{Start: sent.Add(time.Hour), Place: "Salão"}})},
	{"scheduled call", `{"scheduledCallCreationMessage":{"title":"Reunião","scheduledTimestampMS":1750000000000}}`,
		row(domain.EventMessage, "Reunião", domain.Details{Event: &domain.Event{Start: sent}})},
	{"call log", `{"callLogMesssage":{"isVideo":true,"callOutcome":"MISSED"}}`, row(domain.CallMessage, "", domain.Details{Call: &domain.Call{Video: true, Missed: true}})},

	{"Pix key", flow("payment_info", `{"currency":"BRL","total_amount":{"value":0,"offset":100},"order":{"items":[{"name":"","quantity":0}]},
		"payment_settings":[{"type":"cards","cards":{}},{"type":"pix_static_code","pix_static_code":{"merchant_name":"Loja","key":"pix@example.com","key_type":"EMAIL"}}]}`),
		payment("Olá\nPix · Loja · pix@example.com", domain.Payment{Method: "pix", Key: "pix@example.com", KeyType: "EMAIL", Payee: "Loja"})},
	{"Pix charge", flow("review_and_pay", `{"currency":"BRL","total_amount":{"value":"15050","offset":100},"order":{"items":[{"name":"Bolo","quantity":2}]},
		"payment_settings":[{"boleto":{"digitable_line":"0339"}},{"pix_dynamic_code":{"code":"000201","merchant_name":"Loja","key":"1","key_type":"EVP"}}]}`),
		payment("Olá\n2 × Bolo\nBRL 150.50\nBoleto · 0339\nPix · Loja · 1\n000201",
			domain.Payment{Method: "pix", Key: "1", KeyType: "EVP", Payee: "Loja", Amount: "150.50", Currency: "BRL"})},
	{"broken Pix", flow("payment_info", `{"payment_settings":[`), unsupported("Olá", "interactiveMessage")},
	{"charge divided by zero", flow("review_and_pay", `{"total_amount":{"value":1,"offset":0}}`), unsupported("Olá", "interactiveMessage")},
	{"payment request", `{"requestPaymentMessage":{"amount1000":25000,"currencyCodeIso4217":"BRL","noteMessage":{"conversation":"Almoço"}}}`,
		payment("Almoço\nBRL 25.00", domain.Payment{Amount: "25.00", Currency: "BRL"})},
	{"order", `{"orderMessage":{"orderTitle":"Loja","totalAmount1000":9900,"totalCurrencyCode":"BRL"}}`, payment("Loja\nBRL 9.90", domain.Payment{Amount: "9.90", Currency: "BRL"})},
	{"product", `{"productMessage":{"product":{"title":"Bolo","priceAmount1000":40000,"currencyCode":"BRL","productImage":{}}}}`,
		media(domain.ImageMessage, "Bolo\nBRL 40.00", domain.Media{})},

	{"link button", flow("cta_url", `{"display_text":"Rastrear","url":"https://example.com"}`), text("Olá\n[Rastrear] https://example.com")},
	{"menu button", flow("single_select", `{"title":"Menu","sections":[{"title":"Doces","rows":[{"title":"Bolo"}]}]}`), text("Olá\n[Menu]\nDoces\n[Bolo]")},
	{"carousel", `{"interactiveMessage":{"carouselMessage":{"cards":[{"body":{"text":"Um"}},{"header":{"title":"Dois"}}]}}}`, text("Um\nDois")},
	{"template with a document", `{"templateMessage":{"hydratedTemplate":{"documentMessage":{"fileName":"conta.pdf"},"hydratedContentText":"Sua conta",
		"hydratedButtons":[{"quickReplyButton":{"displayText":"Paguei"}},{"callButton":{"displayText":"Ligar","phoneNumber":"0800"}}]}}}`,
		media(domain.DocumentMessage, "Sua conta\n[Paguei]\n[Ligar] 0800", domain.Media{Name: "conta.pdf"})},
	{"template without text", `{"templateMessage":{}}`, unsupported("", "templateMessage")},
	{"buttons", `{"buttonsMessage":{"contentText":"Confirma?","buttons":[{"buttonText":{"displayText":"Sim"}}]}}`, text("Confirma?\n[Sim]")},
	{"list", `{"listMessage":{"title":"Horários","sections":[{"rows":[{"title":"9h","description":"Manhã"}]}]}}`, text("Horários\n[9h] Manhã")},
	{"button reply", `{"buttonsResponseMessage":{"selectedDisplayText":"Sim"}}`, text("Sim")},
	{"template reply", `{"templateButtonReplyMessage":{"selectedDisplayText":"Paguei"}}`, text("Paguei")},
	{"list reply", `{"listResponseMessage":{"title":"9h"}}`, text("9h")},
	{"flow reply", `{"interactiveResponseMessage":{"body":{"text":"Enviado"}}}`, text("Enviado")},
	{"group invite", `{"groupInviteMessage":{"groupName":"Bloco A","caption":"Entre","inviteCode":"secret"}}`, text("Bloco A\nEntre")},
	{"pin", `{"pinInChatMessage":{"key":{"ID":"T"}}}`, notice(domain.NoticePinned, "")},
	{"timer", `{"protocolMessage":{"type":"EPHEMERAL_SETTING","ephemeralExpiration":86400}}`, notice(domain.NoticeTimer, "86400")},

	{"HD copy of nothing", `{"associatedChildMessage":{"message":{"imageMessage":{}}},"messageContextInfo":{"messageAssociation":{"associationType":"HD_IMAGE_DUAL_UPLOAD"}}}`,
		media(domain.ImageMessage, "", domain.Media{})},
	{"answer with a table and code", `{"richResponseMessage":{"submessages":[{"messageText":"Veja"},{"tableMetadata":{"rows":[{"items":["a","b"]}]}},
		{"codeMetadata":{"codeBlocks":[{"codeContent":"x"},{"codeContent":"=1"}]}}]}}`, text("Veja\na | b\n```x=1```")},
	{"answer in the newer form", unified(`{"sections":[{"view_model":{"primitive":{"text":"Oi"}}}]}`), text("Oi")},
	{"answer in an unknown form", unified(`[]`), unsupported("", "richResponseMessage")},
	{"form with nested answers", form(`{"flow_token":"t","values":{"cep":"01000","dias":["seg",2]},"vazio":null}`), text("Enviado\nvalues: cep: 01000, dias: seg, 2")},
	{"form with labels", form(`{"f1":"123","wa_flow_response_params":{"response_message":
		"{\"screens\":[{\"components\":[{\"label\":\"Nome\",\"value\":\"Rita\"},{\"label\":\"Senha\",\"value\":\"123\",\"isSensitive\":true}]}]}"}}`),
		text("Enviado\nNome: Rita\nSenha: •••")},
	{"broken form", form(`{`), unsupported("Enviado", "interactiveResponseMessage")},
	{"declined order", `{"orderMessage":{"orderTitle":"Loja","status":"DECLINED"}}`, payment("Loja\nStatus: declined", domain.Payment{Status: "declined"})},
	{"cancelled request", `{"cancelPaymentRequestMessage":{"key":{"ID":"T","fromMe":true}}}`, domain.Incoming{
		Type: domain.PaymentMessage, Text: "Status: canceled", Details: domain.Details{Payment: &domain.Payment{Status: "canceled"}}, Reply: &domain.Reply{ID: "T", Sender: bia}}},
	{"payment reminder", `{"paymentReminderMessage":{"description":"Aluguel","status":"ACTIVE","amount":{"value":500,"offset":100,"currencyCode":"BRL"}}}`,
		payment("Aluguel\nBRL 5.00\nStatus: pending", domain.Payment{Amount: "5.00", Currency: "BRL", Status: "pending"})},
	{"split bill", `{"splitPaymentMessage":{"description":"Pizza"}}`, payment("Pizza", domain.Payment{})},
	{"invoice without its file", `{"invoiceMessage":{"note":"Março"}}`, text("Março")},
	{"song", `{"musicMessage":{"embeddedMusic":{"title":"Valsa","author":"Lia"}}}`, text("Valsa · Lia")},
	{"answer to a status", `{"statusQuestionAnswerMessage":{"text":"Azul"}}`, text("Azul")},
	{"cancelled call", `{"scheduledCallEditMessage":{"editType":"CANCEL"}}`, row(domain.EventMessage, "", domain.Details{Event: &domain.Event{Cancelled: true}})},
	{"number shared", `{"protocolMessage":{"type":"SHARE_PHONE_NUMBER"}}`, notice(domain.NoticeOther, "SHARE_PHONE_NUMBER")},
	{"unknown placeholder", `{"placeholderMessage":{"type":7}}`, unsupported("", "placeholderMessage")},
	{"bundle outside a group", `{"messageHistoryBundle":{}}`, unsupported("", "messageHistoryBundle")},
	{"view-once with an ad", `{"imageMessage":{"viewOnce":true,"contextInfo":{"externalAdReply":{"title":"x"}}}}`, row(domain.ImageMessage, "", domain.Details{ViewOnce: true})},

	{"unknown kind", `{"call":{"contextInfo":{"isForwarded":true}}}`,
		row(domain.UnsupportedMessage, "", domain.Details{Unsupported: "call", Forwarded: true})},
	{"unknown protocol type", `{"protocolMessage":{"type":999}}`, unsupported("", "protocolMessage")},
	{"revocation of nothing", `{"protocolMessage":{"type":"REVOKE"}}`, unsupported("", "protocolMessage")},
	{"reaction to nothing", `{"reactionMessage":{"text":"👍"}}`, unsupported("", "reactionMessage")},
	{"empty wrapper", `{"spoilerMessage":{}}`, unsupported("", "spoilerMessage")},

	{"view-once wrapper", `{"viewOnceMessageV2":{"message":{"imageMessage":{"caption":"x",` + fileJSON + `}}}}`, row(domain.ImageMessage, "", domain.Details{ViewOnce: true})},
	{"view-once flag", `{"audioMessage":{"viewOnce":true,` + fileJSON + `}}`, row(domain.AudioMessage, "", domain.Details{ViewOnce: true})},
	{"view-once in another wrapper", `{"spoilerMessage":{"message":{"viewOnceMessage":{"message":{"conversation":"x"}}}}}`, row(domain.TextMessage, "", domain.Details{ViewOnce: true})},
	{"view-once of an unknown kind", `{"viewOnceMessageV2Extension":{"message":{"musicMessage":{}}}}`, row(domain.UnsupportedMessage, "", domain.Details{ViewOnce: true})},
	{"view-once comment", `{"viewOnceMessage":{"message":{"commentMessage":{"message":{"conversation":"x"}}}}}`, row(domain.TextMessage, "", domain.Details{ViewOnce: true})},
	{"card in the view-once wrapper", `{"viewOnceMessage":{"message":{"messageContextInfo":{},"buttonsMessage":{"contentText":"Oi"}}}}`, text("Oi")},
	{"photo beside such a card", `{"viewOnceMessage":{"message":{"listMessage":{},"imageMessage":{"caption":"x"}}}}`, row(domain.ImageMessage, "", domain.Details{ViewOnce: true})},
	{"view-once in such a card", `{"viewOnceMessage":{"message":{"buttonsMessage":{"contentText":"x","imageMessage":{"viewOnce":true}}}}}`,
		row(domain.ImageMessage, "", domain.Details{ViewOnce: true})},
	{"view-once in a card", `{"buttonsMessage":{"contentText":"x","videoMessage":{"viewOnce":true,` + fileJSON + `}}}`, row(domain.VideoMessage, "", domain.Details{ViewOnce: true})},
}

func TestContentReadsAlikeLiveAndInHistory(t *testing.T) {
	r := newRig(t)
	for _, c := range contentCases {
		t.Run(c.name, func(t *testing.T) {
			want := c.want
			want.Key, want.Time = key(bia, bia, "M1"), sent
			if want.Details.Unsupported != "" {
				raw, err := proto.MarshalOptions{Deterministic: true}.Marshal(parse[waE2E.Message](c.message))
				check(t, err)
				want.Raw = raw
			}
			same(t, only(t, r.event(t, live(bia, bia, c.message)).Messages), want)
			same(t, only(t, r.history(t, blob(bia, entry("M1", 0, `"message":`+c.message))).Messages), want)
		})
	}
}

func TestProtocolTrafficGivesNothing(t *testing.T) {
	r := newRig(t)
	for _, message := range []string{
		`{}`,
		`{"senderKeyDistributionMessage":{"groupID":"g"},"messageContextInfo":{}}`,
		`{"messageContextInfo":{"deviceListMetadataVersion":2}}`,
		`{"protocolMessage":{"type":"APP_STATE_SYNC_KEY_SHARE"}}`,
		`{"protocolMessage":{"type":"PEER_DATA_OPERATION_REQUEST_RESPONSE_MESSAGE"}}`,
	} {
		same(t, r.event(t, live(group, bia, message)), domain.Batch{})
	}
	same(t, r.event(t, struct{}{}), domain.Batch{})
}

func TestFieldNewerThanOurDefinitions(t *testing.T) {
	r := newRig(t)
	wire := []byte{0xc2, 0x3e, 1, 'x'} // field 1000
	var m waE2E.Message
	check(t, proto.Unmarshal(wire, &m))
	got := only(t, r.event(t, liveProto(group, bia, &m)).Messages)
	same(t, got, domain.Incoming{Key: key(group, bia, "M1"), Time: sent, Type: domain.UnsupportedMessage, Details: domain.Details{Unsupported: "field_1000"}, Raw: wire})

	// Beside a sender key, it must give way to the message that follows under the same ID.
	m.SenderKeyDistributionMessage = &waE2E.SenderKeyDistributionMessage{GroupID: new(group)}
	got.Missing = true
	same(t, only(t, r.event(t, liveProto(group, bia, &m)).Messages), got)
}

func TestQuotedViewOnceIsNotKept(t *testing.T) {
	r := newRig(t)
	for _, quoted := range []string{
		`{"viewOnceMessageV2":{"message":{"imageMessage":{"caption":"segredo"}}}}`,
		`{"imageMessage":{"caption":"segredo","viewOnce":true}}`,
		`{"buttonsMessage":{"imageMessage":{"caption":"segredo","viewOnce":true}}}`,
	} {
		got := only(t, r.event(t, live(bia, bia, `{"call":{"conversionSource":"Gatos","contextInfo":{"stanzaID":"T","quotedMessage":`+quoted+`}}}`)).Messages)
		same(t, got.Reply, &domain.Reply{ID: "T"})
		if raw := string(got.Raw); strings.Contains(raw, "segredo") || !strings.Contains(raw, "Gatos") {
			t.Errorf("raw form is %q", raw)
		}
	}
}

func TestARawFormHoldsNoQuotedMessage(t *testing.T) {
	got := only(t, newRig(t).event(t, live(bia, bia, `{"call":{"contextInfo":{"stanzaID":"T","quotedMessage":{"conversation":"segredo"}}}}`)).Messages)
	same(t, got.Reply, &domain.Reply{ID: "T", Text: "segredo"})
	same(t, strings.Contains(string(got.Raw), "segredo"), false)
}

func TestACarouselHasFewPicturesHoweverManyCards(t *testing.T) {
	cards := strings.Repeat(`{"header":{"imageMessage":{"directPath":"/v/x","mediaKey":"a2V5","fileSHA256":"`+strings.Repeat("A", 43)+`="}}},`, 2000)
	got := newRig(t).event(t, live(bia, bia, `{"interactiveMessage":{"carouselMessage":{"cards":[`+cards+`{"body":{"text":"Fim"}}]}}}`)).Messages
	same(t, len(got), 31)
	same(t, got[0].Text, "Fim")
}
