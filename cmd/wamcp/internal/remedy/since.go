package remedy

import "wamcp/domain/store/archive"

var ofNews = []wording{
	{kind: archive.StartAfresh, forModel: "since takes the mark of an earlier result, copied exactly; dates go in period. " +
		`To start afresh, give since "now" and keep that mark, then read the time before it by period.`},
}
