package remedy

var ofImports = []wording{}
