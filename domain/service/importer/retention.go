package importer

import "time"

// checkAge refuses a file of which retention_days would keep nothing.
func (imp *chatImport) checkAge() error {
	if !imp.file.Latest.Before(imp.keep.KeptFrom) {
		return nil
	}
	return refuse("the file ends on %s, and the setting retention_days keeps no message that old", imp.file.Latest.Format(time.DateOnly)).WithRemedy(RaiseRetention)
}

// isTooOld reports whether an entry's time is before what the archive keeps. The last pass counts such entries.
func (imp *chatImport) isTooOld(at time.Time, stage Stage) bool {
	tooOld := at.Before(imp.keep.KeptFrom)
	if tooOld && stage == Storing {
		imp.result.TooOld++
		if at.After(imp.newestTooOld) {
			imp.newestTooOld = at
		}
	}
	return tooOld
}
