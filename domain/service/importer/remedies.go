package importer

import "wamcp/domain"

// Voice is the front end for which an import is worded. A result's remarks are plain strings, in a job's record too.
type Voice interface {
	Say(advice domain.Advice) string
}

func say(voice Voice, kind domain.RemedyKind) string {
	return voice.Say(domain.Advice{Remedies: []domain.Remedy{{Kind: kind}}})
}

// A front end words these as its names for the fields of a [Request].
const (
	MeOption        domain.RemedyKind = "import_me_option"
	SendersOption   domain.RemedyKind = "import_senders_option"
	DateOrderOption domain.RemedyKind = "import_date_order_option"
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
	CheckSender     domain.RemedyKind = "import_check_sender"      // the option
	SpellSender     domain.RemedyKind = "import_spell_sender"      // the option
	ClaimOwnName    domain.RemedyKind = "import_claim_own_name"    // NAME=me
	ClaimFormerName domain.RemedyKind = "import_claim_former_name" // the contact's name, NAME=ID and NAME=me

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
