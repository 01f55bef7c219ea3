package redact

import (
	"slices"

	"wamcp/domain"
	"wamcp/domain/papers"
)

// pixCode is the units of one, from its scheme to its checksum's end.
type pixCode struct{ start, checksum, end int }

// removeChecksums takes it from each Pix code that loses anything, since it would confirm a guess at what that was.
func (s *scan) removeChecksums() {
	for _, code := range s.pixCodes {
		start, end := s.units[code.start].start, s.units[code.checksum].start
		if slices.ContainsFunc(s.spans, func(found span) bool { return start <= found.start && found.start < end }) {
			s.remove(code.checksum, code.end, "[CRC]", noRule)
		}
	}
}

// splitPixCodes notes where the values of a Pix code start and end, so that each is read as if it stood alone.
// A field is a tag and a length, of two digits each, and a value. It asks for no valid CRC, since the code may be cut or mistyped,
// and reports whether each code ends in one.
func (s *scan) splitPixCodes() (areWhole bool) {
	const scheme, additionalData, crc = "br.gov.bcb.pix", 62, 63
	const longestCode = 640
	s.pixCodes = s.pixCodes[:0]
	started := 0
	for start := range s.units {
		if s.at(start) != 'b' || !s.has(start, scheme) {
			continue
		}
		started++
		for at, tag := start+len(scheme), 0; tag != crc && at-start < longestCode; {
			var header int
			if header, at = s.fieldHeader(at); header < 0 {
				break
			}
			s.startField(at)
			if tag = header / 100; tag != additionalData { // whose value is more fields
				value := at
				at = s.valueEnd(at, header%100)
				s.startField(at)
				if header == 100*crc+4 && value < at {
					s.pixCodes = append(s.pixCodes, pixCode{start, value, at})
				}
			}
		}
	}
	return started == len(s.pixCodes)
}

func (s *scan) joinFields() {
	for i := range s.units {
		s.units[i].startsField = false
	}
}

// fieldHeader reads the four digits of a tag and a length, or gives -1.
func (s *scan) fieldHeader(at int) (header, end int) {
	for range 4 {
		if at = s.skip(at, isBlank); !isDigit(s.at(at)) {
			return -1, at
		}
		header = 10*header + int(s.at(at)-'0')
		at++
	}
	return header, at
}

// valueEnd does not count the line breaks of a code that was wrapped.
func (s *scan) valueEnd(at, length int) int {
	for ; length > 0 && at < len(s.units); at++ {
		if s.at(at) != '\n' {
			length--
		}
	}
	return at
}

func (s *scan) startField(at int) {
	if at < len(s.units) {
		s.units[at].startsField = true
	}
}

// keepPapers keeps the digits of boletos and invoice keys, but for the CPF in the key of a person's invoice.
func (r *Redactor) keepPapers() {
	const shortestCode, cpfInKey = 36, 9
	s := &r.scan
	if len(s.digits) < shortestCode {
		return
	}
	next := 0
	for _, code := range papers.Codes(s.source) {
		for next < len(s.groups) && s.units[s.groups[next].start].start < code.Start {
			next++
		}
		first := next
		for ; next < len(s.groups) && s.units[s.groups[next].start].start < code.End; next++ {
			s.groups[next].isKept = s.groups[next].isKept || code.Kind != domain.PixCode && (code.IsValid || s.groups[next].size() != cpfLength)
		}
		if code.Kind != domain.InvoiceKey || !r.rules.CPFs || first == next {
			continue
		}
		if from := s.groups[first].from + cpfInKey; from+cpfLength <= len(s.digits) && isPaddedCPF(s.digits[from-len(cpfPadding):from+cpfLength]) {
			s.remove(s.unitOf(from), s.unitOf(from+cpfLength-1)+1, r.marks.cpf, cpfs)
			s.keys = append(s.keys, span{start: code.Start, end: code.End})
		}
	}
}

// startOfCutKey moves a cut to before an invoice key that has a CPF, which is not found in part of a key.
func (s *scan) startOfCutKey(cut int) int {
	for _, key := range s.keys {
		if key.start < cut && cut < key.end {
			return key.start
		}
	}
	return cut
}
