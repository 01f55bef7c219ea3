package remedy

import "wamcp/domain/service/history"

var ofBackfill = []wording{
	{kind: history.AskPhone, text: "More may be on the phone: unless that was just tried, call whatsapp_jobs with op backfill and %s, then ask again."},
	{kind: history.BackfillAgain, text: "whatsapp_jobs with op backfill asks again, for only what is still lacking."},
	{kind: history.ImportInstead, text: "The user can send themselves the phone's \"Export chat\" file, for whatsapp_jobs with op import."},
	{kind: history.SearchByKind, text: "whatsapp_find with kind direct or group leaves them out."},
}
