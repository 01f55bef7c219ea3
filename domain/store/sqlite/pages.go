package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"slices"
	"time"
)

// When SQLite moves rows from one page to another, their bytes stay in the unused middle of the first, and secure_delete
// does not reach those when the rows are deleted later. In an archive filled out of order that is one message in 400.

// maxPages keeps the first byte of a page number below 2. Pages of overflow and lists of free pages
// start with a page number, so they cannot pass for those of a tree. It allows 128 GiB.
const maxPages = "33554431"

// unusedPart is the middle of a tree's page, between the pointers to its cells and the cells. It is empty for any other page.
// See "B-tree Pages" in https://sqlite.org/fileformat2.html. The first page, which has only the schema, counts as another.
func unusedPart(page []byte) []byte {
	const interiorIndex, interiorTable, leafIndex, leafTable = 2, 5, 10, 13
	var header int
	switch page[0] {
	case interiorIndex, interiorTable:
		header = 12
	case leafIndex, leafTable:
		header = 8
	default:
		return nil
	}
	start := header + 2*int(binary.BigEndian.Uint16(page[3:]))
	end := cmp.Or(int(binary.BigEndian.Uint16(page[5:])), 1<<16)
	if start > end || end > len(page) || mayBePointerMap(page[:end]) {
		return nil
	}
	for pointer := range slices.Chunk(page[header:start], 2) {
		if int(binary.BigEndian.Uint16(pointer)) < end { // the page is damaged, and its cells may still be rescued
			return nil
		}
	}
	return page[start:end]
}

// mayBePointerMap reports whether the start of a page looks like one of those that a file has once another program has
// turned on auto_vacuum. They are entries of five bytes, each beginning with a number up to 5, as the page of a tree may.
func mayBePointerMap(start []byte) bool {
	for entry := range slices.Chunk(start, 5) {
		if entry[0] > 5 {
			return false
		}
	}
	return true
}

// WipePages has the unused parts wiped in a database that was written without [wipingVFS]. That happens at the next [EmptyLog].
func WipePages(ctx context.Context, path string) error {
	const step = 2000
	db, err := open(path, "mode=rw&"+busyTimeout+"&_pragma=synchronous(FULL)")
	if err != nil {
		return err
	}
	defer db.Close()
	for first, count := 1, 1; first <= count; first += step {
		if err := db.QueryRowContext(ctx, `PRAGMA page_count`).Scan(&count); err != nil {
			return err
		}
		if err := rewritePages(ctx, db, first, min(first+step-1, count)); err != nil {
			return err
		}
	}
	return nil
}

func rewritePages(ctx context.Context, db *sql.DB, first, last int) error {
	var unclean []int
	for number := first; number <= last; number++ {
		var page []byte
		if err := db.QueryRowContext(ctx, `SELECT data FROM sqlite_dbpage WHERE pgno = ?`, number).Scan(&page); err != nil {
			return err
		}
		if slices.ContainsFunc(unusedPart(page), func(b byte) bool { return b != 0 }) {
			unclean = append(unclean, number)
		}
	}
	if len(unclean) == 0 {
		return nil
	}
	list, err := json.Marshal(unclean)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `UPDATE sqlite_dbpage SET data = data WHERE pgno IN (SELECT value FROM json_each(?))`, string(list))
	time.Sleep(WritersTurn)
	return err
}
