package remedy

var ofFiles = []wording{}
