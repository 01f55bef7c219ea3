package tools

import (
	"context"
	"math"

	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/store/archive"
)

var getContactTool = define(spec{
	name: "whatsapp_get_contact", title: "Get a contact", annotations: readsWhatsApp,
	description: "One person: names and who chose them (only a saved name is the user's own word), phone, about, whether the number is on WhatsApp, " +
		"groups in common and last interaction. Works for a number not yet known.",
}, getContact)

type getContactRequest struct {
	getContactQuestion
	Cursor string `json:"cursor,omitempty" jsonschema:"maxLength=200" jsonschema_description:"next_cursor, for more shared_groups"`
}

type getContactQuestion struct {
	ContactID domain.PersonID `json:"contact_id,omitempty"`
	Selector  string          `json:"selector,omitempty" jsonschema:"maxLength=300" jsonschema_description:"Name, phone number or me, instead of contact_id"`
}

type getContactResult struct {
	domain.Contact
	About string `json:"about,omitempty"`
	// OnWhatsApp is absent when WhatsApp could not be asked.
	OnWhatsApp *bool `json:"on_whatsapp,omitempty"`
	// NextCursor continues the shared groups.
	NextCursor string `json:"next_cursor,omitempty"`
	Hint       string `json:"hint,omitempty"`
}

func getContact(ctx context.Context, c call, request getContactRequest) (result getContactResult, err error) {
	pg, err := paging{Limit: math.MaxInt, Cursor: request.Cursor}.page(request.getContactQuestion, 0, c.Now())
	if err != nil {
		return result, err
	}
	if result, err = describeContact(ctx, c, request.getContactQuestion); err != nil {
		return result, err
	}
	groups := result.SharedGroups
	result.SharedGroups = nil
	pg.frame(&result, maxFrame)
	result.SharedGroups, result.NextCursor, err = fillCounted(pg, groups, func(group domain.Chat) domain.ChatID { return group.ID })
	result.Hint = pg.hint(result.Hint)
	if len(groups) == 0 {
		result.Hint = c.explainNothing(ctx, result.Hint)
	}
	return result, err
}

func describeContact(ctx context.Context, c call, request getContactQuestion) (result getContactResult, err error) {
	selector := request.Selector
	if (request.ContactID == "") == (selector == "") {
		return result, domain.Errorf(domain.InvalidRequest, "name one contact").WithHint("Give either contact_id, or a name or phone number as selector.")
	}
	if selector == "" {
		if err := domain.CheckID(request.ContactID); err != nil {
			return result, err
		}
		selector = string(request.ContactID)
	}
	var address domain.Address
	var unknownNumber []string
	load := func(r *archive.Reader) error {
		person, err := r.Person(selector)
		if domain.HasCode(err, domain.NotFound) {
			unknownNumber = phone.Readings(selector, r.Country())
		}
		if err == nil {
			result.Contact, address, err = r.Contact(person.ID)
		}
		return err
	}
	if err = c.Gate.Read(ctx, load); len(unknownNumber) > 0 {
		if selector, err = c.Connection.Lookup(ctx, unknownNumber); err == nil && selector == "" {
			result.Phone, result.PlainName, result.NameSource = unknownNumber[0], unknownNumber[0], domain.NumberAsName
			result.SharedGroups, result.OnWhatsApp = []domain.Chat{}, new(false)
			return result, nil
		} else if err == nil {
			err = c.Gate.Read(ctx, load)
		}
	}
	if err != nil || address == "" {
		return result, err
	}
	if live, err := c.Connection.ProfileOf(ctx, address); err != nil {
		result.Hint = "about and on_whatsapp are unknown: " + domain.AsError(err).Message
	} else {
		result.About, result.OnWhatsApp = live.About, &live.OnWhatsApp
	}
	return result, nil
}
