package profile

import "wamcp/domain"

// Language is the setting of that name, or Portuguese if it cannot be read. It writes nothing and
// never fails, so that help and the report of damaged settings have a language too.
func (p Profile) Language() domain.Language {
	file, err := p.settingsFile().Get()
	if err != nil {
		return domain.Portuguese
	}
	parsed, err := file.Parse()
	if err != nil {
		return domain.Portuguese
	}
	return parsed.Language
}
