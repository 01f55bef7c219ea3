package remedy

var ofActions = []wording{}
