package inbound

import (
	"cmp"
	"strconv"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

// decimal writes value/offset as money. Zero stands for "no amount", and so does nonsense.
func decimal(value, offset float64) string {
	if amount := value / offset; amount > 0 && amount < 1e13 {
		return strconv.FormatFloat(amount, 'f', 2, 64)
	}
	return ""
}

// priced gives a currency only to an amount.
func priced(amount, currency string) domain.Payment {
	if amount == "" {
		return domain.Payment{}
	}
	return domain.Payment{Amount: amount, Currency: clean(currency)}
}

func price(p domain.Payment) string { return join(" ", p.Currency, p.Amount) }

func paymentContent(note *waE2E.Message, payment domain.Payment) content {
	extended := note.GetExtendedTextMessage()
	c := newContent(domain.PaymentMessage, extended.GetContextInfo(), lines(note.GetConversation(), extended.GetText(), price(payment)))
	c.Details.Payment, c.Details.ViewOnce = &payment, extended.GetViewOnce()
	return c
}

func paymentRequestContent(m *waE2E.RequestPaymentMessage) content {
	amount := cmp.Or(decimal(float64(m.GetAmount1000()), 1000), decimal(float64(m.Amount.GetValue()), float64(m.Amount.GetOffset())))
	return paymentContent(m.NoteMessage, priced(amount, cmp.Or(m.GetCurrencyCodeIso4217(), m.Amount.GetCurrencyCode())))
}

func orderContent(m *waE2E.OrderMessage) content {
	payment := priced(decimal(float64(m.GetTotalAmount1000()), 1000), m.GetTotalCurrencyCode())
	c := newContent(domain.PaymentMessage, m.ContextInfo, lines(m.GetOrderTitle(), m.GetMessage(), price(payment)))
	c.Details.Payment = &payment
	return c
}

func productContent(m *waE2E.ProductMessage) content {
	product := m.Product
	cost := priced(decimal(float64(cmp.Or(product.GetSalePriceAmount1000(), product.GetPriceAmount1000())), 1000), product.GetCurrencyCode())
	var c card
	if image := cmp.Or(product.GetProductImage(), m.Catalog.GetCatalogImage()); image != nil {
		c.header = imageContent(image)
	}
	c.say(m.Catalog.GetTitle(), product.GetTitle(), product.GetDescription(), price(cost), product.GetURL(), m.GetBody(), m.GetFooter())
	return c.content(m.ContextInfo)
}
