package actions

var textKind = kind{name: "text", label: "text ## action", fields: "text verbatim mentions reply_to", portuguese: "ENVIAR PARA", english: "SENDING TO", plan: planText}

func planText(p *plan) error {
	if err := requireText("text", p.Text, MaxText); err != nil {
		return err
	}
	return steps(p.addressee, p.body)
}
