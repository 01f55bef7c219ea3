package papers

import (
	"strconv"
	"strings"

	"wamcp/domain"
)

// A key is its state 2, year and month 4, issuer 14, model 2, series 3, number 9, mode 1, code 8 and check digit 1.
// Only the first 12 characters of the issuer can be letters.
const (
	keyLength = 44
	issuerAt  = 6
	modelAt   = 20
	numberAt  = 25
)

// states has IBGE's codes.
const states = " 11 12 13 14 15 16 17 21 22 23 24 25 26 27 28 29 31 32 33 35 41 42 43 50 51 52 53 "

var models = map[string]string{
	"55": "NF-e", "57": "CT-e", "58": "MDF-e", "59": "CF-e", "62": "NFCom", "63": "BP-e", "65": "NFC-e", "66": "NF3e", "67": "CT-e OS",
}

var keyWords = []string{"chave", "nfe", "nf-e", "nfc-e", "nota fiscal", "danfe", "ct-e"}

func invoiceKeysIn(text string) (all []found) {
	for at := 0; at < len(text); at++ {
		if !isDigit(text[at]) || isDigit(byteAt(text, at-1)) {
			continue
		}
		if f, ok := invoiceKeyAt(text, at); ok {
			all, at = append(all, f), f.end
		}
	}
	return all
}

func invoiceKeyAt(text string, start int) (f found, ok bool) {
	key, end, isUsual := gatherKey(text, start)
	if key == "" {
		return f, false
	}
	f = found{Paper: domain.Paper{Kind: domain.InvoiceKey, Code: domain.PaperCode(key)}, start: start, end: end, identity: key, certainty: mistypedKey}
	issuer, isShaped := issuerOf(key), hasKeyShape(key)
	f.Valid = new(isShaped && endsInCheck(key, mod11))
	if *f.Valid {
		f.Model, f.Issuer, f.Month = models[key[modelAt:modelAt+2]], domain.PaperCode(key[issuerAt:modelAt]), "20"+key[2:4]+"-"+key[4:issuerAt]
		f.Number, _ = strconv.Atoi(key[numberAt : numberAt+9]) // they are digits
		f.certainty = keyOfNoIssuer
	}
	if isShaped && issuer != "" {
		if f.certainty = keyOfIssuer; *f.Valid {
			f.Issuer = domain.PaperCode(issuer)
		}
		return f, *f.Valid || isUsual
	}
	// A row of four-digit numbers in a table can have the shape of a key.
	isApart := end-start == keyLength || !isDigit(byteAt(text, skipGap(text, end))) || text[end] == '\n' || text[end] == '\r'
	return f, isUsual && (isShaped && isApart || issuer != "" && isNamed(text, start, end, keyWords...))
}

// hasKeyShape reports whether a code has a state, a month and a model where a key does.
func hasKeyShape(code string) bool {
	return startsAsKey(code) && models[code[modelAt:modelAt+2]] != ""
}

func startsAsKey(code string) bool {
	month := code[4:issuerAt]
	return "01" <= month && month <= "12" && isAmong(code[:2], states)
}

// issuerOf is the CNPJ or the CPF in a key, or "" if it has neither.
func issuerOf(key string) string {
	issuer := key[issuerAt:modelAt]
	if IsCNPJ(issuer) {
		return issuer
	}
	if cpf, isPadded := strings.CutPrefix(issuer, "000"); isPadded && IsCPF(cpf) {
		return cpf
	}
	return ""
}

// gatherKey reads the characters of a key from a place on, or gives "". isUsual is set if they are whole or in blocks of four,
// but for the end of a line.
func gatherKey(text string, at int) (key string, end int, isUsual bool) {
	var characters [keyLength]byte
	strays := 0
	for i := range characters {
		if next := skipGap(text, at); next != at {
			if i%4 != 0 {
				strays++
			}
			at = next
		}
		if i == issuerAt && strays > 0 && !startsAsKey(string(characters[:i])) { // which spares most of a table's numbers
			return "", 0, false
		}
		c := byteAt(text, at)
		if mayBeLetter := issuerAt <= i && i < modelAt-2; !isDigit(c) && (!mayBeLetter || !isCapital(c)) {
			return "", 0, false
		}
		characters[i] = c
		at++
	}
	if isDigit(byteAt(text, at)) {
		return "", 0, false
	}
	return string(characters[:]), at, strays <= 1
}
