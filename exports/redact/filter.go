package redact

import (
	"slices"
	"sync"
	"unicode/utf8"
)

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
	kinds  *byteKinds
}

// hints are never false for what a text has, and may be true for what it lacks.
type hints struct {
	digits int
	// hasSign is for what may stand for the @ of an e-mail address.
	hasSign, hasPhrase bool
}

// kind is what a character adds to a key and to the count of digits. Its shift is 0 unless it is content.
type kind struct {
	low, shift, digits uint8
	// isRare marks a byte that does not settle this.
	isRare bool
}

// latinLead is the first byte of every accented letter of Portuguese.
const latinLead = 0xC3

// byteKinds has the kind of each byte, and then that of each byte after a [latinLead].
type byteKinds [2 << 8]kind

var kindTable = sync.OnceValue(func() *byteKinds {
	var kinds byteKinds
	for i := range kinds {
		encoded := []byte{byte(i)}
		if i > 0xFF {
			encoded = []byte{latinLead, byte(i)}
		}
		r, _ := utf8.DecodeRune(encoded)
		switch folded := appendFolded(nil, r); {
		case i == latinLead:
		case r == utf8.RuneError, len(folded) > 1, r == '@', r == '(', r == '[', r == '%':
			kinds[i].isRare = true
		case len(folded) == 1:
			kinds[i] = kindOf(folded[0])
		}
	}
	return &kinds
})

func kindOf(r rune) (k kind) {
	if isContent(r) {
		k = kind{low: uint8(r & lowBits), shift: keyBits}
	}
	if isDigit(r) {
		k.digits = 1
	}
	return k
}

func newFilter() filter { return filter{new([1 << slotBits / 64]uint64), kindTable()} }

// slotOf hashes the last characters in key.
func slotOf(key uint32) uint32 { return key * (0x9E377 << (32 - keyLength*keyBits)) >> (32 - slotBits) }

// add takes a phrase's content. Only every other key of a text is looked up, so it also notes the key after the first.
func (f *filter) add(content []rune) {
	f.addKey(content[:min(len(content), keyLength)])
	if len(content) > keyLength {
		f.addKey(content[1 : 1+keyLength])
		return
	}
	for next := range rune(1 << keyBits) {
		longer := append(slices.Clone(content), next)
		f.addKey(longer[max(0, len(longer)-keyLength):])
	}
}

// addKey takes the characters with which a key ends. Anything may come before them.
func (f *filter) addKey(content []rune) {
	key := 0
	for _, r := range content {
		key = key<<keyBits | int(r&lowBits)
	}
	for ; key < keyCount; key += 1 << (keyBits * len(content)) {
		slot := slotOf(uint32(key))
		f.starts[slot/64] |= 1 << (slot % 64)
	}
}

func (f *filter) read(s string) (h hints) {
	var key uint32
	for s != "" {
		var size int
		if key, size = f.readCommon(s, key, &h); size < len(s) {
			s = s[size:]
			key, size = f.readRare(s, key, &h)
		}
		s = s[size:]
	}
	return h
}

// readCommon reads two bytes at a time, and stops at the start of a character near the end or a rare byte.
// It has no branch on blanks or accents, which the processor would guess wrong at every word.
func (f *filter) readCommon(s string, key uint32, h *hints) (_ uint32, size int) {
	var hit uint64
	var digits int
	var last byte
	starts, kinds := f.starts, f.kinds
	for ; size < len(s)-1; size += 2 {
		first, second := kinds.after(last, s[size]), kinds.after(s[size], s[size+1])
		if first.isRare || second.isRare {
			break
		}
		last = s[size+1]
		key = (key<<(first.shift%32)|uint32(first.low))<<(second.shift%32) | uint32(second.low)
		slot := slotOf(key)
		hit |= starts[slot/64] >> (slot % 64)
		digits += int(first.digits + second.digits)
	}
	if last == latinLead {
		size--
	}
	h.digits += digits
	h.hasPhrase = h.hasPhrase || hit&1 != 0
	return key, size
}

func (kinds *byteKinds) after(previous, b byte) *kind {
	page := 0
	if previous == latinLead {
		page = 1 << 8
	}
	return &kinds[page|int(b)]
}

// readRare takes the character with which rest starts, and returns the key after it and its size.
func (f *filter) readRare(rest string, key uint32, h *hints) (uint32, int) {
	r, size := utf8.DecodeRuneInString(rest)
	if _, length := percentEncoded(rest); length > 0 { // which may spell anything
		*h = hints{digits: h.digits + shortestNumber, hasSign: true, hasPhrase: true}
	}
	var buffer [maxFolded]rune
	for _, folded := range appendFolded(buffer[:0], r) {
		h.hasSign = h.hasSign || folded == '@' || folded == '(' || folded == '['
		if kind := kindOf(folded); kind.shift != 0 {
			key = key<<keyBits | uint32(kind.low)
			slot := slotOf(key)
			h.hasPhrase = h.hasPhrase || f.starts[slot/64]>>(slot%64)&1 != 0
			h.digits += int(kind.digits)
		}
	}
	return key, size
}
