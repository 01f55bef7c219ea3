package importer

import "time"

// checkAge refuses a file of which retention_days would keep nothing.
func (j *job) checkAge() error {
	if !j.file.Latest.Before(j.keep.KeptFrom) {
		return nil
	}
	return refuse("the file ends on %s, and the setting retention_days keeps no message that old", j.file.Latest.Format(time.DateOnly)).
		WithHint("The owner can raise it with `wamcp config set retention_days DAYS`, or import the file into another --profile. Nothing was changed.")
}

// isTooOld reports whether an entry's time is before what the archive keeps. The last pass counts such entries.
func (j *job) isTooOld(at time.Time, stage Stage) bool {
	tooOld := at.Before(j.keep.KeptFrom)
	if tooOld && stage == Storing {
		if j.result.TooOld++; at.After(j.newestTooOld) {
			j.newestTooOld = at
		}
	}
	return tooOld
}
