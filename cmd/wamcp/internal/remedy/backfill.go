package remedy

import "wamcp/domain/service/history"

var ofBackfill = []wording{
	{kind: history.AskPhone, forModel: "More may be on the phone: unless that was just tried, call whatsapp_jobs with op backfill and %s, then ask again.",
		atTerminal: "More may be on the phone: `wamcp export` asks it for what is missing.",
		onPage:     "More may be on the phone: an export of the chat, under Exports, asks it for what is missing."},
	{kind: history.BackfillAgain, forModel: "whatsapp_jobs with op backfill asks again, for only what is still lacking.",
		atTerminal: "Another try asks the phone for only what is still lacking.", onPage: "Another try asks the phone for only what is still lacking."},
	{kind: history.ImportInstead, forModel: "The user can send themselves the phone's \"Export chat\" file, for whatsapp_jobs with op import.",
		atTerminal: "Use \"Export chat\" on the phone, and run `wamcp import` on that file.",
		onPage:     "Use \"Export chat\" on the phone, and bring that file to Import."},
	{kind: history.SearchByKind, forModel: "whatsapp_find with kind direct or group leaves them out."},
}
