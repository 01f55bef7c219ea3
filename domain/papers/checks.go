package papers

import "strings"

const (
	cpfLength  = 11
	cnpjLength = 14
)

// mod10 is Luhn's check digit.
func mod10(digits string) byte {
	sum := 0
	for i := range len(digits) {
		n := int(digits[len(digits)-1-i]-'0') * (2 - i%2)
		sum += n/10 + n%10
	}
	return '0' + byte((10-sum%10)%10)
}

// mod11UpTo weighs from the right by 2 to a top weight, over again. A letter counts as its ASCII code less that of 0.
func mod11UpTo(top int, code string) byte {
	sum := 0
	for i := range len(code) {
		sum += int(code[len(code)-1-i]-'0') * (2 + i%(top-1))
	}
	if sum%11 < 2 {
		return '0'
	}
	return '0' + byte(11-sum%11)
}

func mod11(code string) byte { return mod11UpTo(9, code) }

// endsInCheck reports whether a code's last character is the check digit of the others.
func endsInCheck(code string, check func(string) byte) bool {
	return check(code[:len(code)-1]) == code[len(code)-1]
}

// hasTwoChecks refuses one digit repeated, which passes the arithmetic and is nobody's number.
func hasTwoChecks(code string, check func(string) byte) bool {
	return strings.Trim(code, code[:1]) != "" && endsInCheck(code[:len(code)-1], check) && endsInCheck(code, check)
}

// IsCPF reports whether some digits are eleven, and their check digits hold.
func IsCPF(digits string) bool {
	return len(digits) == cpfLength && hasTwoChecks(digits, func(code string) byte { return mod11UpTo(11, code) })
}

// IsCNPJ is [IsCPF] for a company's number. It takes digits and capitals.
func IsCNPJ(code string) bool { return len(code) == cnpjLength && hasTwoChecks(code, mod11) }

// crc16 is CRC-16/CCITT-FALSE, with which a Pix code ends.
func crc16(data string) uint16 {
	crc := uint16(0xFFFF)
	for i := range len(data) {
		crc ^= uint16(data[i]) << 8
		for range 8 {
			crc = crc<<1 ^ 0x1021*(crc>>15)
		}
	}
	return crc
}
