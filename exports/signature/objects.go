package signature

import "bytes"

// maxFaults is how many malformed objects end a walk. Each may cost a pass over the file.
const maxFaults = 20

// trailerNumber stands for an object's number when [walk] meets a trailer. No object has it.
const trailerNumber = 0

// walk visits a file's objects and trailers in the order they were written, and reports whether all were well formed.
//
// It goes through the file rather than its index, so it meets what a later update has dropped, and reads on past damage.
// It never looks inside a stream or a string, which is where others' text is. No signature can be in a stream:
// its ByteRange leaves out the very bytes of its value.
func walk(file []byte, visit func(number int, v value)) (isSound bool) {
	r := reader{text: file}
	var numbers [2]int // the last two
	for faults := 0; faults < maxFaults; {
		if r.skipSpace(); r.at == len(file) {
			return faults == 0
		}
		from := r.at
		word := r.token()
		n, ok := word.integer()
		switch string(word.text) {
		case "obj":
			ok = r.object(numbers[0], visit)
		case "trailer":
			ok = r.object(trailerNumber, visit)
		case "endobj", "xref", "startxref", "n", "f":
			ok = true
		default:
			numbers = [2]int{numbers[1], n}
		}
		if !ok {
			faults++
			r.at = from + 1
			r.skipPast("endobj")
		}
	}
	return false
}

// object reads an object's value, and passes its stream if it has one.
func (r *reader) object(number int, visit func(int, value)) bool {
	v := r.value(0)
	if !v.exists() {
		return false
	}
	visit(number, v)
	ahead := *r
	if !ahead.token().is("stream") {
		return true
	}
	*r = ahead
	length, isStated := v.get("/Length").integer()
	if !isStated { // it is in another object
		return r.skipPast("endstream")
	}
	data := bytes.TrimPrefix(r.text[r.at:], []byte("\r"))
	data = bytes.TrimPrefix(data, []byte("\n"))
	if length > len(data) {
		return false
	}
	r.at = len(r.text) - len(data) + length
	return r.token().is("endstream")
}

// skipPast goes to the end of the next word, or else of the text.
func (r *reader) skipPast(word string) bool {
	_, after, found := bytes.Cut(r.text[r.at:], []byte(word))
	r.at = len(r.text) - len(after)
	return found
}
