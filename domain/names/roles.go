package names

// IsRole reports whether a folded word is a title or a word of kinship, such as "dona" or "tio".
func IsRole(word string) bool { return vocabulary().roles[word].name != "" }
