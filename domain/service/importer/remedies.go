package importer

import (
	"encoding/json"

	"wamcp/domain"
)

// The remedies of an import, with their arguments.
const (
	CheckInto         domain.RemedyKind = "import_check_into"
	CheckIntoOrRename domain.RemedyKind = "import_check_into_or_rename"
	CheckIntoAndTimes domain.RemedyKind = "import_check_into_and_times"
	GiveInto          domain.RemedyKind = "import_give_into"
	KeptApart         domain.RemedyKind = "import_kept_apart"

	ListMembers     domain.RemedyKind = "import_list_members"
	GiveOwnerName   domain.RemedyKind = "import_give_owner_name"
	CheckOwnerName  domain.RemedyKind = "import_check_owner_name"
	SpellOwnerName  domain.RemedyKind = "import_spell_owner_name"
	CheckSender     domain.RemedyKind = "import_check_sender"
	SpellSender     domain.RemedyKind = "import_spell_sender"
	ClaimOwnName    domain.RemedyKind = "import_claim_own_name"    // NAME=me
	ClaimFormerName domain.RemedyKind = "import_claim_former_name" // the contact's name, NAME=ID and NAME=me

	DateOrderGiven  domain.RemedyKind = "import_date_order_given"
	RepeatDateOrder domain.RemedyKind = "import_repeat_date_order"
	GiveZone        domain.RemedyKind = "import_give_zone"
	GiveEitherZone  domain.RemedyKind = "import_give_either_zone"
	MoveToZone      domain.RemedyKind = "import_move_to_zone"
	MoveOtherFiles  domain.RemedyKind = "import_move_other_files"
	RaiseRetention  domain.RemedyKind = "import_raise_retention"
)

func refuse(format string, args ...any) *domain.Error {
	return domain.Errorf(domain.InvalidRequest, format, args...)
}

// Note is a remark in a result, which may end in a remedy. Its JSON is a plain string once a front end has worded it.
type Note struct{ domain.Advice }

// MarshalJSON keeps the remedies of a note that is not yet worded, for a job's record.
func (n Note) MarshalJSON() ([]byte, error) {
	if len(n.Remedies) > 0 {
		return json.Marshal(n.Advice)
	}
	return json.Marshal(n.Hint)
}

// UnmarshalJSON reads either form.
func (n *Note) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &n.Hint) == nil {
		return nil
	}
	return json.Unmarshal(data, &n.Advice)
}

// JSONSchemaAlias describes the worded form.
func (Note) JSONSchemaAlias() any { return "" }
