package remedy

var ofConnection = []wording{}
