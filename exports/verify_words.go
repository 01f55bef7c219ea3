package exports

import (
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports/signature"
	"wamcp/exports/timestamp"
	"wamcp/exports/wording"
)

// Standing is how far a timestamp or a signature can be relied on.
type Standing string

// The standings. A remark has none. A signature that does not cover the whole file is at best untrusted.
const (
	SealTrusted   Standing = "trusted"
	SealUntrusted Standing = "untrusted"
	SealInvalid   Standing = "invalid"
	SealAbsent    Standing = "absent"
)

// Finding is a paragraph for a person about a timestamp or a signature. It quotes names that others chose.
type Finding struct {
	Standing Standing
	Text     string
}

// Findings says what the timestamp and the signatures show, or that there are none, and then what nothing shows.
func (v Verification) Findings(lang domain.Language, zone *time.Location) (found []Finding) {
	r := findingWriter{Words: wording.In(lang), lang: lang, zone: zone, extraRoots: v.ExtraRoots}
	switch {
	case v.Manifest == "":
		found = append(found, Finding{Text: r.T("No manifest lists this PDF by this name, so only its signature was checked, and no attachment or other volume.")})
	case v.SHA256 == "": // the manifest itself is gone or has changed, so nothing more was looked at
		return nil
	default:
		found = append(found, r.timestamp(v.Timestamp))
	}
	found = append(found, r.signatures(v)...)
	closing := r.T("None of this shows that the chat is true, and it is not legal proof.")
	if v.Timestamp != nil || len(v.Signatures) > 0 {
		closing = r.T("Whether a certificate has been revoked was not checked.") + " " + closing
	}
	return append(found, Finding{Text: closing})
}

type findingWriter struct {
	wording.Words
	lang       domain.Language
	zone       *time.Location
	extraRoots bool
}

func (r findingWriter) timestamp(c *timestamp.Check) Finding {
	switch {
	case c == nil:
		return Finding{SealAbsent, r.T("No timestamp: nothing here shows when the files were made.")}
	case !c.Valid:
		return Finding{SealInvalid, r.T("The timestamp is not valid: %s.", text.Translate(r.lang, c.Problem))}
	}
	said := r.T("The timestamp is valid: %s, by %s.", r.Stamp(c.Time.In(r.zone)), c.Authority)
	if !c.Trusted {
		return Finding{SealUntrusted, said + " " + r.T("But it rests on no root that this computer trusts, so neither that name nor that time is confirmed.")}
	}
	return Finding{SealTrusted, said + " " + r.trust() + " " + r.T("It shows that the files which match the manifest have not changed since.")}
}

func (r findingWriter) trust() string {
	if r.extraRoots {
		return r.T("It rests on a root that you gave or that this computer trusts.")
	}
	return r.T("It rests on a root that this computer trusts.")
}

// signatures words each signature, once for all the files of which it would say the same.
func (r findingWriter) signatures(v Verification) (found []Finding) {
	if len(v.Signatures) == 0 && len(v.Missing) > 0 && len(v.Unsigned) == 0 {
		return nil // the missing may have been signed
	}
	if len(v.Signatures) == 0 {
		return []Finding{{SealAbsent, r.T("No digital signature: nothing here shows who exported the files.")}}
	}
	var firstOfEach []Signature
	alike := map[Finding][]string{}
	for _, s := range v.Signatures {
		said := r.signature(s.Check, "", false)
		if alike[said] == nil {
			firstOfEach = append(firstOfEach, s)
		}
		alike[said] = append(alike[said], s.File)
	}
	for _, s := range firstOfEach {
		files := slices.Compact(alike[r.signature(s.Check, "", false)])
		found = append(found, r.signature(s.Check, r.files(files), len(files) == 1))
	}
	if len(v.Unsigned) > 0 {
		found = append(found, Finding{SealAbsent, r.T("No digital signature is on %s.", r.files(v.Unsigned))})
	}
	return found
}

func (r findingWriter) files(names []string) string {
	switch len(names) {
	case 1:
		return names[0]
	case 2:
		return r.T("%s and %s ## two files", names[0], names[1])
	}
	return r.T("%s and %s other files", names[0], r.Number(len(names)-1))
}

// signature words a signature of some files. Its own timestamp's time is given only if withTime is set, since each file has another.
func (r findingWriter) signature(c signature.Check, files string, withTime bool) Finding {
	if !c.Valid {
		return Finding{SealInvalid, r.T("A signature of %s cannot be accepted: %s.", files, text.Translate(r.lang, c.Problem))}
	}
	standing := SealTrusted
	said := []string{r.T("The signature of %s is valid: by %s, with a certificate from %s.", files, c.Signer, c.Issuer)}
	if c.Trusted {
		said = append(said, r.trust())
		if c.WholeFile {
			said = append(said, r.T("It shows who signed, and that what they signed has not changed."))
		}
	} else {
		standing = SealUntrusted
		said = append(said, r.T("But that name is not confirmed: %s.", text.Translate(r.lang, c.TrustProblem)))
	}
	switch stamp := c.Timestamp; {
	case stamp == nil:
	case !stamp.Valid:
		standing = SealInvalid
		said = append(said, r.T("Its own timestamp is not valid: %s.", text.Translate(r.lang, stamp.Problem)))
	default:
		by := stamp.Authority
		if withTime {
			by += ", " + r.Stamp(stamp.Time.In(r.zone))
		}
		if stamp.Trusted {
			said = append(said, r.T("It has a valid timestamp of its own (%s), which rests on a trusted root.", by))
		} else {
			said = append(said, r.T("It has a valid timestamp of its own (%s), which rests on no trusted root.", by))
		}
	}
	if !c.WholeFile {
		if standing == SealTrusted {
			standing = SealUntrusted
		}
		said = append(said, r.T("But something was added to the file after this signature. wamcp cannot tell whether that is only another signature, or changes what the file shows. Ask the signer for the file as they signed it."))
	}
	return Finding{standing, strings.Join(said, " ")}
}
