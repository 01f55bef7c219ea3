package tools

import (
	"cmp"
	"context"
	"math"

	"wamcp/domain"
	"wamcp/domain/service/query"
)

var getContactTool = define(spec{
	name: "whatsapp_get_contact", title: "Get a contact", scope: readScope, annotations: readsWhatsApp,
	description: "One person: names and who chose them (only a saved name is the user's own word), phone, about, whether the number is on WhatsApp, " +
		"groups in common and last interaction. Works for a number not yet known.",
}, usesQuery, getContact)

type getContactRequest struct {
	getContactQuestion
	Cursor string `json:"cursor,omitempty" jsonschema:"maxLength=200" jsonschema_description:"next_cursor, for more shared_groups"`
}

type getContactQuestion struct {
	ContactID domain.PersonID `json:"contact_id,omitempty"`
	Selector  string          `json:"selector,omitempty" jsonschema:"maxLength=300" jsonschema_description:"Name, phone number or me, instead of contact_id"`
}

type getContactResult struct {
	query.Contact
	// The cursor continues the shared groups.
	pageEnd
}

func getContact(ctx context.Context, c readCall, request getContactRequest) (result getContactResult, err error) {
	pg, err := c.page(paging{Limit: math.MaxInt, Cursor: request.Cursor}, request.getContactQuestion, 0)
	if err != nil {
		return result, err
	}
	if (request.ContactID == "") == (request.Selector == "") {
		return result, domain.Errorf(domain.InvalidRequest, "name one contact").WithHint("Give either contact_id, or a name or phone number as selector.")
	}
	if err := domain.CheckID(request.ContactID); err != nil && request.Selector == "" {
		return result, err
	}
	if result.Contact, err = c.Query.Contact(ctx, cmp.Or(request.Selector, string(request.ContactID))); err != nil {
		return result, err
	}
	if result.WhyUnknown != "" {
		result.Hint = "about and on_whatsapp are unknown: " + result.WhyUnknown
	}
	groups := result.SharedGroups
	result.SharedGroups = nil
	pg.frame(&result, maxFrame)
	result.SharedGroups, err = fillCounted(pg, groups, func(group domain.Chat) domain.ChatID { return group.ID })
	result.pageEnd = c.endPage(ctx, pg, result.Hint, len(groups) == 0)
	return result, err
}
