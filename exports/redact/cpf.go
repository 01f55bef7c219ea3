package redact

import (
	"bytes"

	"wamcp/domain/papers"
)

const (
	cpfLength = 11
	// cpfCuts are those of 123.456.789-09.
	cpfCuts = 1<<8 | 1<<5 | 1<<2
	// cpfPadding fills a CPF to the length of a CNPJ, in a field that takes either.
	cpfPadding = "000"
)

func isPaddedCPF(digits []byte) bool {
	cpf, isPadded := bytes.CutPrefix(digits, []byte(cpfPadding))
	return isPadded && papers.IsCPF(string(cpf))
}

// isCPF goes by the check digits. If they fail, it goes by the length, the groups or the label, since a CPF with a slip still tells whose it is.
func (n number) isCPF() bool {
	isLabelled := n.cue == cue{cpfCue, true}
	switch length := len(n.digits); {
	case length == len(cpfPadding)+cpfLength:
		return n.isBare() && isPaddedCPF(n.digits)
	case length != cpfLength:
		lostDigit := length == cpfLength-1 || length == cpfLength-2 && n.isAlone()
		return isLabelled && (lostDigit || length == cpfLength+1 && n.isAlone() && !n.startsWithCPF()) && n.groups[n.last].size() != 1
	case isLabelled:
		return true
	case papers.IsCPF(string(n.digits)):
		hasPhoneLayout := n.groups[n.last].size() == 4 && n.isPhone()
		return n.at(n.start-1) != '+' && (n.isCutOnlyAt(cpfCuts) || n.isAlone() && !hasPhoneLayout)
	case n.cue.kind == otherCue:
		return false
	case n.cue.kind == cpfCue && n.isCutOnlyAt(cpfCuts) && !n.isPhone():
		return true
	}
	hasCPFGroups := (n.isBare() || n.cuts == cpfCuts) && n.isAlone() && !n.isPhone()
	return (n.hasCPFLayout() || hasCPFGroups) && !n.isTied()
}

func (n number) startsWithCPF() bool {
	return papers.IsCPF(string(n.digits[:cpfLength])) && n.cuts&(1<<1) != 0
}

// hasCPFLayout reports whether eleven digits are punctuated as a CPF is.
func (n number) hasCPFLayout() bool {
	if len(n.digits) != cpfLength || !n.isCutOnlyAt(cpfCuts) || n.cuts&(1<<2) == 0 {
		return false
	}
	return n.hasBeforeLast('-') || n.cuts == cpfCuts && (n.hasBeforeLast('.') || n.hasBeforeLast('/'))
}
