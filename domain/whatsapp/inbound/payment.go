package inbound

import (
	"cmp"
	"strconv"
	"strings"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waWeb"

	"wamcp/domain"
)

// decimal writes value/offset as money. Zero stands for "no amount", and so does nonsense.
func decimal(value, offset float64) string {
	if amount := value / offset; amount > 0 && amount < 1e13 {
		return strconv.FormatFloat(amount, 'f', 2, 64)
	}
	return ""
}

// priced is a payment of an amount. Without an amount it has no currency either.
func priced(amount, currency string) domain.Payment {
	if amount == "" {
		return domain.Payment{}
	}
	return domain.Payment{Amount: amount, Currency: plainName(currency)}
}

func price(p domain.Payment) string { return join(" ", p.Currency, p.Amount) }

func money(m *waE2E.Money) domain.Payment {
	return priced(decimal(float64(m.GetValue()), float64(m.GetOffset())), m.GetCurrencyCode())
}

// statusSynonyms gives one word to the states that WhatsApp's kinds of payment name differently.
var statusSynonyms = map[string]string{
	"captured": "paid", "complete": "paid",
	"cancelled": "canceled", "cancelled_by_creator": "canceled", "stopped_by_receiver": "canceled",
	"could_not_complete": "failed", "rejected": "declined",
	"active": "pending", "need_to_accept": "pending", "payment_requested": "pending", "waiting": "pending", "waiting_for_payer": "pending",
}

// statusWord is the value of [domain.Payment.Status].
func statusWord(status string) string {
	status = strings.ToLower(shortName(status))
	return cmp.Or(statusSynonyms[status], status)
}

func statusLine(status string) string { return onIf(status != "", "Status: "+status) }

func paymentContent(note *waE2E.Message, payment domain.Payment) content {
	extended := note.GetExtendedTextMessage()
	c := describedPayment(extended.GetContextInfo(), lines(note.GetConversation(), extended.GetText()), payment)
	c.Details.ViewOnce = extended.GetViewOnce()
	return c
}

func paymentRequestContent(m *waE2E.RequestPaymentMessage) content {
	amount := cmp.Or(decimal(float64(m.GetAmount1000()), 1000), money(m.Amount).Amount)
	return paymentContent(m.NoteMessage, priced(amount, cmp.Or(m.GetCurrencyCodeIso4217(), m.Amount.GetCurrencyCode())))
}

func orderContent(m *waE2E.OrderMessage) content {
	payment := priced(decimal(float64(m.GetTotalAmount1000()), 1000), m.GetTotalCurrencyCode())
	if status := m.GetStatus(); status == waE2E.OrderMessage_ACCEPTED || status == waE2E.OrderMessage_DECLINED {
		payment.Status = statusWord(status.String())
	}
	return describedPayment(m.ContextInfo, lines(m.GetOrderTitle(), m.GetMessage()), payment).answering(m.OrderRequestMessageID)
}

func reminderContent(m *waE2E.PaymentReminderMessage) content {
	payment := money(m.Amount)
	if status := m.GetStatus(); status != waE2E.PaymentReminderMessage_REMINDER_STATUS_UNKNOWN {
		payment.Status = statusWord(status.String())
	}
	return describedPayment(nil, m.GetDescription(), payment)
}

func describedPayment(context *waE2E.ContextInfo, description string, payment domain.Payment) content {
	c := newContent(domain.PaymentMessage, context, lines(description, price(payment), statusLine(payment.Status)))
	c.Details.Payment = &payment
	return c
}

// invoiceContent reads an invoice as the photo or PDF that it carries.
func invoiceContent(m *waE2E.InvoiceMessage) content {
	kind := domain.ImageMessage
	if m.GetAttachmentType() == waE2E.InvoiceMessage_PDF {
		kind = domain.DocumentMessage
	}
	c := mediaContent(kind, &waE2E.DocumentMessage{
		Mimetype: m.AttachmentMimetype, DirectPath: m.AttachmentDirectPath, MediaKey: m.AttachmentMediaKey,
		FileSHA256: m.AttachmentFileSHA256, FileEncSHA256: m.AttachmentFileEncSHA256,
	})
	if c.File == nil {
		return textContent(nil, m.GetNote())
	}
	c.Text = m.GetNote()
	return c
}

// addPaymentInfo completes a stored payment with the amount and outcome that the phone keeps beside it.
func addPaymentInfo(row *domain.Incoming, info *waWeb.PaymentInfo) {
	payment := row.Details.Payment
	if payment == nil || info == nil {
		return
	}
	if payment.Amount == "" {
		stated := cmp.Or(priced(decimal(float64(info.GetAmount1000()), 1000), info.GetCurrency()), money(info.PrimaryAmount))
		payment.Amount, payment.Currency = stated.Amount, stated.Currency
		row.Text = lines(row.Text, price(stated))
	}
	if status := info.GetStatus(); payment.Status == "" && status != waWeb.PaymentInfo_UNKNOWN_STATUS {
		payment.Status = statusWord(status.String())
		row.Text = lines(row.Text, statusLine(payment.Status))
	}
}

func productContent(m *waE2E.ProductMessage) content {
	var c card
	if image := cmp.Or(m.Product.GetProductImage(), m.Catalog.GetCatalogImage()); image != nil {
		c.header = imageContent(image)
	}
	c.addLines(productText(m))
	return c.content(m.ContextInfo)
}

// productText is empty for a product whose picture is to be viewed once.
func productText(m *waE2E.ProductMessage) string {
	product := m.Product
	if product.GetProductImage().GetViewOnce() {
		return ""
	}
	cost := priced(decimal(float64(cmp.Or(product.GetSalePriceAmount1000(), product.GetPriceAmount1000())), 1000), product.GetCurrencyCode())
	return lines(m.Catalog.GetTitle(), product.GetTitle(), product.GetDescription(), price(cost), product.GetURL(), m.GetBody(), m.GetFooter())
}
