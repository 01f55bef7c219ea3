package records

// revisionOf is always zero, so every list reads the folder's names. A program can set all of a folder's
// times on Windows, and some of its file systems do not update them.
func revisionOf(string) revision { return revision{} }
