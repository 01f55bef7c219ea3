package redact

import "sync"

// The filter knows a phrase by its first few characters, and each of those by its low bits.
const (
	keyLength = 4
	keyBits   = 5
	keyCount  = 1 << (keyLength * keyBits)
	lowBits   = 1<<keyBits - 1
	// slotBits makes a table that stays in the processor's first cache.
	slotBits = 16
)

// filter tells in one quick pass what a text may hold. Most messages need no more.
type filter struct {
	// starts has a bit for the slot of each key with which a phrase may start.
	starts *[1 << slotBits / 64]uint64
	kinds  *characterKinds
}

// hints are never false for what a text has, and may be true for what it lacks.
type hints struct {
	digits int
	// hasSign is for what may stand for the @ of an e-mail address.
	hasSign, hasPhrase bool
}

// A kind has the low bits of a character's unit, and these flags.
const (
	contentKind = 1 << (keyBits + iota)
	digitKind
	// rareKind is for a character that the table does not settle.
	rareKind
)

// characterKinds has the kind of ASCII and of the Latin letters.
type characterKinds [0x180]uint8

var kindTable = sync.OnceValue(func() *characterKinds {
	var kinds characterKinds
	for r := range kinds {
		switch folded := appendFolded(nil, rune(r)); {
		case len(folded) > 1, r == '@', r == '(', r == '[', r == '%':
			kinds[r] = rareKind
		case len(folded) == 1:
			kinds[r] = kindOf(folded[0])
		}
	}
	return &kinds
})

func kindOf(r rune) uint8 {
	switch {
	case isDigit(r):
		return uint8(r&lowBits) | contentKind | digitKind
	case isContent(r):
		return uint8(r&lowBits) | contentKind
	}
	return 0
}

func newFilter() filter { return filter{new([1 << slotBits / 64]uint64), kindTable()} }

// slotOf hashes the last characters in key.
func slotOf(key uint32) uint32 { return key % keyCount * 0x9E3779B1 >> (32 - slotBits) }

// add takes a phrase's content. One that is shorter than a key may follow anything.
func (f *filter) add(content []rune) {
	content = content[:min(len(content), keyLength)]
	key := 0
	for _, r := range content {
		key = key<<keyBits | int(r&lowBits)
	}
	for ; key < keyCount; key += 1 << (keyBits * len(content)) {
		slot := slotOf(uint32(key))
		f.starts[slot/64] |= 1 << (slot % 64)
	}
}

// read has no branch on whether a character is content, which the processor would guess wrong at every word.
func (f *filter) read(s string) (h hints) {
	var key, digits uint32
	var hit uint64
	starts, kinds := f.starts, f.kinds
	for at, r := range s {
		if uint(r) >= uint(len(kinds)) || kinds[r] == rareKind {
			key = f.readRare(s[at:], r, key, &h)
			continue
		}
		kind := uint32(kinds[r])
		key = key<<(kind/contentKind%2*keyBits) | kind&lowBits
		slot := slotOf(key)
		hit |= starts[slot/64] >> (slot % 64)
		digits += kind / digitKind
	}
	h.digits += int(digits)
	h.hasPhrase = h.hasPhrase || hit&1 != 0
	return h
}

// readRare takes the character with which rest starts, and returns the key after it.
func (f *filter) readRare(rest string, r rune, key uint32, h *hints) uint32 {
	if _, length := percentEncoded(rest); length > 0 { // which may spell anything
		*h = hints{digits: h.digits + shortestNumber, hasSign: true, hasPhrase: true}
	}
	var buffer [maxFolded]rune
	for _, folded := range appendFolded(buffer[:0], r) {
		h.hasSign = h.hasSign || folded == '@' || folded == '(' || folded == '['
		if kind := kindOf(folded); kind != 0 {
			key = key<<keyBits | uint32(kind&lowBits)
			slot := slotOf(key)
			h.hasPhrase = h.hasPhrase || f.starts[slot/64]>>(slot%64)&1 != 0
			h.digits += int(kind / digitKind)
		}
	}
	return key
}
