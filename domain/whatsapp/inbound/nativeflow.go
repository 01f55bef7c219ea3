package inbound

import (
	"cmp"
	"encoding/json"

	"wamcp/domain"
)

// flow is the JSON inside a native-flow button. Each kind of button uses a few of the fields.
type flow struct {
	DisplayText string `json:"display_text"`
	FlowCTA     string `json:"flow_cta"`
	Title       string `json:"title"`
	URL         string `json:"url"`
	CopyCode    string `json:"copy_code"`
	PhoneNumber string `json:"phone_number"`
	Sections    []struct {
		Title string
		Rows  []struct{ Title, Description string }
	}

	Currency      string
	Total         struct{ Value, Offset json.Number } `json:"total_amount"`
	PaymentStatus string                              `json:"payment_status"`
	Order         struct {
		Status, Description string
		Items               []struct {
			Name     string
			Quantity json.Number
		}
	}
	Setting  paymentSetting   `json:"payment_setting"`
	Settings []paymentSetting `json:"payment_settings"`
}

// paymentSetting is one way to pay.
type paymentSetting struct {
	StaticPix  *pix `json:"pix_static_code"`
	DynamicPix *pix `json:"pix_dynamic_code"`
	Boleto     struct {
		Line string `json:"digitable_line"`
	}
	Link struct{ URI string } `json:"payment_link"`
}

type pix struct {
	Payee   string `json:"merchant_name"`
	Key     string `json:"key"`
	KeyType string `json:"key_type"`
	Code    string `json:"code"` // "copia e cola"
}

// flowButton adds a native-flow button to the card.
func (c *card) flowButton(name, params string) {
	var f flow
	if params != "" && json.Unmarshal([]byte(params), &f) != nil {
		c.unreadable = true
		return
	}
	switch name {
	case "payment_info", "review_and_pay", "payment_request":
		c.charge(&f, "")
	case "payment_status", "payment_method":
		c.charge(&f, statusWord(cmp.Or(f.PaymentStatus, f.Order.Status)))
	case "review_order", "order_status":
		status := statusWord(cmp.Or(f.Order.Status, f.PaymentStatus))
		c.addLines(f.Order.Description)
		if f.amount() != "" { // otherwise it is no payment
			c.charge(&f, status)
		} else {
			c.addLines(statusLine(status))
		}
	default:
		c.button(cmp.Or(f.DisplayText, f.FlowCTA, f.Title), cmp.Or(f.URL, f.CopyCode, f.PhoneNumber))
		for _, section := range f.Sections {
			c.addLines(section.Title)
			for _, row := range section.Rows {
				c.button(row.Title, row.Description)
			}
		}
	}
}

func (f *flow) amount() string {
	value, _ := f.Total.Value.Float64() // zero or infinite on failure, which is no amount
	offset, _ := f.Total.Offset.Float64()
	return decimal(value, offset)
}

// charge puts what a payment states in the text too, where a search finds it.
func (c *card) charge(f *flow, status string) {
	for _, item := range f.Order.Items {
		if item.Name != "" {
			c.addLines(join(" × ", item.Quantity.String(), item.Name))
		}
	}
	payment := priced(f.amount(), f.Currency)
	payment.Status = status
	c.addLines(price(payment), statusLine(status))
	for _, setting := range append(f.Settings, f.Setting) {
		if p := cmp.Or(setting.StaticPix, setting.DynamicPix); p != nil {
			c.addLines(join(" · ", "Pix", p.Payee, p.Key), p.Code)
			if payment.Method != "pix" {
				payment.Method = "pix"
				payment.Payee = plainName(p.Payee)
				payment.Key = plainName(p.Key)
				payment.KeyType = plainName(p.KeyType)
			}
		}
		if setting.Boleto.Line != "" {
			c.addLines("Boleto · " + setting.Boleto.Line)
			payment.Method = cmp.Or(payment.Method, "boleto")
		}
		if setting.Link.URI != "" {
			c.addLines(setting.Link.URI)
			payment.Method = cmp.Or(payment.Method, "link")
		}
	}
	if payment == (domain.Payment{}) {
		c.unreadable = true
	} else if c.payment == nil || c.payment.Method != "pix" {
		c.payment = &payment
	}
}
