package records

import (
	"fmt"
	"iter"
)

// Position is a place in a list of records, newest first.
type Position struct {
	// Created is in Unix microseconds, and Tie counts the earlier entries of that same microsecond.
	Created, Tie int64
}

const positionLayout = "%d.%d"

// String writes the position for an address.
func (p Position) String() string { return fmt.Sprintf(positionLayout, p.Created, p.Tie) }

// ParsePosition reads what [Position.String] wrote. The empty text gives nil, which is the start of a list.
func ParsePosition(written string) (p *Position, err error) {
	if written != "" {
		p = new(Position)
		_, err = fmt.Sscanf(written, positionLayout, &p.Created, &p.Tie)
	}
	return p, err
}

// Source is the entries of one folder, newest first, and the way to load one. Load may leave a record out.
type Source[T any] struct {
	Entries []Entry
	Load    func(Entry) (item T, shown bool, err error)
}

// Loaded is an item of a list, with its place.
type Loaded[T any] struct {
	Item T
	Position
}

// Newest yields the items of several sources as one list, from after a position or, given nil, from the start.
// It loads only what is consumed, and ends at the first error.
func Newest[T any](after *Position, sources ...Source[T]) iter.Seq2[Loaded[T], error] {
	return func(yield func(Loaded[T], error) bool) {
		passed := make([]int, len(sources))
		at := Position{Tie: -1}
		for {
			next, entry := newestOf(sources, passed)
			if next < 0 {
				return
			}
			passed[next]++
			at.Tie++
			if created := entry.Created.UnixMicro(); created != at.Created {
				at = Position{Created: created}
			}
			if after != nil && (at.Created > after.Created || at.Created == after.Created && at.Tie <= after.Tie) {
				continue
			}
			item, shown, err := sources[next].Load(entry)
			if err == nil && !shown {
				continue
			}
			if !yield(Loaded[T]{item, at}, err) || err != nil {
				return
			}
		}
	}
}

// newestOf finds the newest entry that has not been passed, and the index of its source, which is -1 if there is none.
func newestOf[T any](sources []Source[T], passed []int) (index int, newest Entry) {
	index = -1
	for i, source := range sources {
		rest := source.Entries[passed[i]:]
		if len(rest) > 0 && (index < 0 || rest[0].Created.After(newest.Created)) {
			index, newest = i, rest[0]
		}
	}
	return index, newest
}
