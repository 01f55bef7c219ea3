package phone

import "strings"

// Readable groups a Brazilian E.164 number as WhatsApp shows it: "+55 11 90000-0001". Any other text is returned as it is,
// so it may be given the name of a chat, which is a number when nothing else is known.
func Readable(e164 string) string {
	national, isBrazilian := strings.CutPrefix(e164, "+55")
	if !isBrazilian || len(national) != 10 && len(national) != 11 || Digits(national) != national {
		return e164
	}
	lastFour := len(national) - 4
	return "+55 " + national[:2] + " " + national[2:lastFour] + "-" + national[lastFour:]
}
