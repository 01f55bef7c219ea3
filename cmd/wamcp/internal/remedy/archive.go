package remedy

var ofArchive = []wording{}
