package tools

import (
	"context"
	"fmt"

	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports"
)

var verifyOp = jobsOp{
	name: "verify", needs: []string{"export_id"}, reads: always, run: verifyExport,
	hint: "Give the export_id of a finished export. The user checks files from elsewhere with `wamcp verify PATH`.",
}

// verdict is what was found of an export's files in the profile.
type verdict struct {
	ExportID domain.ExportID `json:"export_id"`
	// Intact does not say that a timestamp or a signature is trusted, nor that there is one.
	Intact       bool                 `json:"intact"`
	Verification exports.Verification `json:"verification"`
	domain.Advice

	// shows has the export's chats if the verdict gives file names that their people chose.
	shows []domain.ChatID
}

// maxFindings is how many characters a verdict's hint spends on timestamps and signatures.
const maxFindings = 3000

func verifyExport(ctx context.Context, c call, request jobsRequest) (any, error) {
	rules, err := c.Policies.For(ctx)
	if err != nil {
		return nil, err
	}
	report, err := c.Exports.Find(ctx, request.ExportID)
	if err != nil {
		return nil, err
	}
	found, err := report.Verify(ctx)
	if err != nil {
		return nil, err
	}
	result := verdict{ExportID: report.ExportID, Intact: found.Intact(), Verification: found}
	if report.NamesAreContent() && !result.Intact {
		result.shows = report.ChatsHeld
	}
	var seals string
	for _, finding := range found.Findings(domain.English, rules.Zone) {
		seals = sentences(seals, text.OneLine(finding.Text))
	}
	result.Hint = sentences(describeFiles(found), text.Excerpt(seals, maxFindings))
	if _, wasCut := shrink(&result, maxBudget-reserve); wasCut {
		result.Hint += " The lists here are cut to fit."
	}
	return result, nil
}

func describeFiles(found exports.Verification) string {
	const scope = "Only the export in wamcp's folder was checked, and no copy of it."
	if found.Intact() {
		return "Every file is as it was written. " + scope
	}
	return fmt.Sprintf("This export is not as it was written: tell the user not to hand it over. Files changed: %d, missing: %d, added: %d, with an invalid timestamp or signature: %d. %s",
		len(found.Changed), len(found.Missing), len(found.Added), len(found.Invalid), scope)
}
