package domain

import "time"

// PaperKind says what a [Paper] is.
type PaperKind string

const (
	// Boleto is a bank's slip, or a utility or tax bill.
	Boleto PaperKind = "boleto"
	// PixCode asks for a Pix. It is the text of a QR code, also called "copia e cola".
	PixCode    PaperKind = "pix"
	PixReceipt PaperKind = "pix_receipt"
	// InvoiceKey is the access key of an NF-e, or of another fiscal document that has one.
	InvoiceKey PaperKind = "nfe"
)

// These hold only what wamcp has written or checked, never a sender's free text.
type (
	// Decimal is an amount in reais, such as "1250.00".
	Decimal string
	// Day is a date, such as "2026-03-14".
	Day string
	// PaperCode has only ASCII letters and digits.
	PaperCode string
)

// DayOf is the date of a moment in its own zone.
func DayOf(moment time.Time) Day { return Day(moment.Format(time.DateOnly)) }

// Paper is a Brazilian payment paper in a message's text or file. Results call it a document.
// It is what its sender shows, and never proves that money moved.
type Paper struct {
	Kind PaperKind `json:"kind"`
	// Valid is whether the check digits hold, and nil for a receipt, which has none. If they fail, nothing is read from the code.
	Valid  *bool   `json:"valid,omitempty"`
	Amount Decimal `json:"amount,omitempty"`
	// Due is when a boleto falls due, or the day for which a transfer is scheduled.
	Due Day `json:"due,omitempty"`
	// Code is a boleto's line, an invoice's key or a receipt's end-to-end ID.
	Code  PaperCode   `json:"code,omitempty"`
	Flags []PaperFlag `json:"flags,omitempty"`

	// Bank is the number of a boleto's bank. A utility or tax bill has none.
	Bank PaperCode `json:"bank,omitempty"`

	// Payee, City, Key and TxID are as a Pix code's maker wrote them.
	Payee string `json:"payee,omitempty"`
	City  string `json:"city,omitempty"`
	Key   string `json:"key,omitempty"`
	TxID  string `json:"txid,omitempty"`

	// Date is the day that a receipt shows, or else that of IDTime, which is the time inside its ID.
	Date   Day       `json:"date,omitempty"`
	IDTime time.Time `json:"id_time,omitzero"`
	// FirstSent comes with [SentBefore].
	FirstSent *Sighting `json:"first_sent,omitempty"`

	// Model, Issuer, Number and Month are the parts of an invoice's key. Issuer is a CNPJ or a CPF, and Month is like "2026-03".
	Model  string    `json:"model,omitempty"`
	Issuer PaperCode `json:"issuer,omitempty"`
	Number int       `json:"number,omitempty"`
	Month  string    `json:"month,omitempty"`
}

// Sighting is an earlier message that has the same receipt.
type Sighting struct {
	MessageID MessageID `json:"message_id"`
	Time      time.Time `json:"time"`
}

// PaperFlag is something to know before relying on a [Paper].
type PaperFlag string

const (
	// DynamicCode marks a Pix code whose amount and due date are at a URL. wamcp never opens it.
	DynamicCode PaperFlag = "dynamic"

	// These four are what a receipt says of its transfer.
	ScheduledTransfer PaperFlag = "scheduled"
	PendingTransfer   PaperFlag = "pending"
	FailedTransfer    PaperFlag = "failed"
	RefundTransfer    PaperFlag = "refund"

	// OtherDate marks a receipt that is not of its message's day.
	OtherDate PaperFlag = "other_date"
	// SentBefore marks a receipt whose ID or file an earlier message has, and NotCompared one for which that could not be told.
	SentBefore  PaperFlag = "sent_before"
	NotCompared PaperFlag = "not_compared"
)

// Trait is a sort of thing that a message can have, and be searched by.
type Trait string

const (
	HasAddress Trait = "address"
	HasPhone   Trait = "phone"
	HasEmail   Trait = "email"
	HasAmount  Trait = "amount"
	HasCPF     Trait = "cpf"
	HasCNPJ    Trait = "cnpj"
	HasBoleto  Trait = "boleto"
	// HasPix is a Pix code, card or receipt.
	HasPix        Trait = "pix"
	HasPixReceipt Trait = "pix_receipt"
	HasInvoiceKey Trait = "nfe"
)

// Traits lists every trait.
var Traits = []Trait{HasAddress, HasPhone, HasEmail, HasAmount, HasCPF, HasCNPJ, HasBoleto, HasPix, HasPixReceipt, HasInvoiceKey}
