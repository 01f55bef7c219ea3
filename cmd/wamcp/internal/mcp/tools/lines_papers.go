package tools

import "wamcp/domain"

// paper puts one of a message's documents into words.
func paper(p domain.Paper) notes {
	n := notes{string(p.Kind)}
	n.flag(p.Valid != nil && *p.Valid, "valid")
	n.flag(p.Valid != nil && !*p.Valid, "invalid: its check digits fail")
	for _, flag := range p.Flags {
		n = append(n, string(flag))
	}
	n.flag(p.Amount != "", "amount "+string(p.Amount))
	n.flag(p.Due != "", "due "+string(p.Due))
	n.flag(p.Date != "", "date "+string(p.Date))
	n.flag(p.Bank != "", "bank "+string(p.Bank))
	n.quote("payee", p.Payee)
	n.quote("city", p.City)
	n.quote("key", p.Key)
	n.quote("txid", p.TxID)
	n.quote("model", p.Model)
	n.flag(p.Issuer != "", "issuer "+string(p.Issuer))
	n.count("number %d", p.Number)
	n.quote("month", p.Month)
	n.flag(p.Code != "", "code "+string(p.Code))
	n.flag(!p.IDTime.IsZero(), "id time "+moment(p.IDTime))
	if first := p.FirstSent; first != nil {
		n = append(n, "first sent", moment(first.Time), "as", string(first.MessageID))
	}
	return n
}
