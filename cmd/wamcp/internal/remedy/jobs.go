package remedy

import (
	"wamcp/actions/uploads"
	"wamcp/domain/settings"
	"wamcp/domain/store/profile"
)

var ofJobs = []wording{
	{kind: profile.GiveDataDir, text: "A folder goes in --data-dir."},
	{kind: profile.ShortenDataDir, text: "Give --data-dir a folder with a shorter path, and move any profile there."},
	{kind: profile.SetOrRepair, text: "Set it with `wamcp config set %s VALUE`, or return to the last good settings with `wamcp config repair`."},
	{kind: settings.OwnerSets, text: "The owner can run `wamcp config set %s VALUE` in a terminal."},
	{kind: settings.OwnerGoesFurther, text: "Only the owner can go further, with `wamcp config set %s VALUE` in a terminal."},
	{kind: uploads.AwaitUpload, text: "Wait until the upload has finished, or get a new link with op upload_link."},
}
