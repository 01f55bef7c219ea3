package actions

var textKind = kind{
	name: "text", label: "text ## action", verb: "SENDING TO",
	fields: []string{"text", "verbatim", "mentions", "reply_to"}, plan: planText,
}

func planText(p *plan) error {
	if err := requireText("text", p.Text, MaxText); err != nil {
		return err
	}
	return runSteps(p.bindRecipient, p.setBody)
}
