package remedy

var ofJobs = []wording{}
