package archive

import (
	"bytes"
	"encoding/base32"
	"encoding/binary"
	"hash/crc32"
	"strings"
	"time"

	"wamcp/domain"
)

// StartAfresh is the remedy for a waypoint that cannot be used.
const StartAfresh domain.RemedyKind = "start_afresh"

// Waypoint is where a reader of the news has got to. Results call its text a mark.
type Waypoint struct {
	Position
	// Synced is up to when the archive had received all messages then, in whole seconds.
	Synced time.Time
}

const waypointPrefix = "k_"

var waypointEncoding = base32.NewEncoding(domain.IDAlphabet).WithPadding(base32.NoPadding)

// SyncedAt is up to when the archive is recorded to have received all messages, or zero.
func (r *Reader) SyncedAt() time.Time { return r.timeOrZero(r.syncedAt()) }

// ShowWaypoint gives p a text that only this archive accepts.
func (r *Reader) ShowWaypoint(p Waypoint) string {
	data := binary.AppendVarint(nil, p.Snapshot)
	data = binary.AppendVarint(data, p.Synced.Unix()-p.Snapshot/1e6)
	if p.Key != p.Snapshot {
		data = binary.AppendVarint(binary.AppendVarint(data, p.Snapshot-p.Key), p.Key-p.Tie)
	}
	// The owner's opaque ID is chosen at random when an archive is created.
	sum := crc32.Update(crc32.ChecksumIEEE(data), crc32.IEEETable, []byte(r.party(owner).public))
	return waypointPrefix + waypointEncoding.EncodeToString(binary.BigEndian.AppendUint32(data, sum))
}

// Waypoint reverses [Reader.ShowWaypoint]. It refuses a text that is damaged, is another archive's, or names a state that this one never had.
func (r *Reader) Waypoint(text string) (Waypoint, error) {
	data, _ := waypointEncoding.DecodeString(strings.TrimPrefix(text, waypointPrefix)) // damage fails the comparison below
	var numbers [4]int64
	reader := bytes.NewReader(data[:max(0, len(data)-crc32.Size)])
	for i := range numbers {
		numbers[i], _ = binary.ReadVarint(reader) // 0 once there are no more
	}
	p := Waypoint{Position: Position{Snapshot: numbers[0], Key: numbers[0] - numbers[2]}, Synced: r.time(numbers[0]/1e6 + numbers[1])}
	p.Tie = p.Key - numbers[3]
	if r.ShowWaypoint(p) != text {
		return p, domain.Errorf(domain.InvalidRequest, "that is not a mark, or it is damaged, or it belongs to another profile").WithRemedy(StartAfresh)
	}
	return p, r.CheckInJournal(p.Position)
}

// CheckInJournal refuses a position from a later state of an archive that has since been restored.
// One that is older than the journal cannot be checked, but [Reader.UnlistedAfter] makes its answer partial.
func (r *Reader) CheckInJournal(at Position) error {
	shares := metaJSON[journalShares](r.txn, metaJournal)
	if at.Snapshot <= max(shares.Live.Lost, shares.History.Lost) || r.exists(`SELECT 1 FROM journal WHERE seq = ?`, at.Snapshot) {
		return nil
	}
	return domain.Errorf(domain.InvalidRequest, "the archive has been put back to an earlier state than this mark's, as by restoring a backup").WithRemedy(StartAfresh)
}
