-- What has lately happened to messages, in the order in which it was stored. It holds no text.
-- A row whose message is removed stays, blank, since a waypoint may name it.
CREATE TABLE journal (
	seq     INTEGER PRIMARY KEY,  -- microseconds, when it was stored; always above the last
	ref     INTEGER NOT NULL DEFAULT 0,
	kind    INTEGER NOT NULL DEFAULT 0,
	detail  INTEGER NOT NULL DEFAULT 0,  -- the party that reacted or voted, or the wording that an edit replaced
	history INTEGER NOT NULL DEFAULT 0   -- the arrival of an old message. These are counted and trimmed apart
) STRICT;
INSERT INTO journal (seq) VALUES (CAST(unixepoch('subsec') * 1000000 AS INTEGER));

-- A process of the earlier release that is still running would write past the journal. Each of its commits records a stamp,
-- which names no format.
CREATE TRIGGER earlier_release_writing BEFORE INSERT ON meta
WHEN iif(new.name = 'stamp', ifnull(new.value ->> 'format', 0) < 5, 0)
BEGIN SELECT raise(ABORT, 'a newer wamcp has upgraded the archive: restart this process'); END;
