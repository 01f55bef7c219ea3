SELECT 1; -- a script needs a statement

-- The search index.


-- Disappearing messages.

-- The timer of each one that came since this format. Other messages have no row.
CREATE TABLE timers (
	key       INTEGER PRIMARY KEY,
	ends      INTEGER NOT NULL,  -- seconds
	stored_at INTEGER NOT NULL,  -- seconds
	kept      INTEGER NOT NULL   -- somebody has kept the message in the chat
) STRICT;
CREATE INDEX timers_running ON timers (ends) WHERE NOT kept;
CREATE TRIGGER forget_timer AFTER DELETE ON messages BEGIN DELETE FROM timers WHERE key = old.key; END;

-- The buckets of messages that have lost their words, until the ledger has dropped its copies of them.
-- A ref has 12 bits below its bucket, and flag 8 marks a deleted message.
CREATE TABLE losses (
	seq    INTEGER PRIMARY KEY AUTOINCREMENT,
	bucket INTEGER NOT NULL
) STRICT;
CREATE TRIGGER message_lost AFTER DELETE ON messages BEGIN INSERT INTO losses (bucket) VALUES (old.ref >> 12 << 12); END;
CREATE TRIGGER retired_ref_lost AFTER DELETE ON retired_refs BEGIN INSERT INTO losses (bucket) VALUES (old.ref >> 12 << 12); END;
CREATE TRIGGER words_lost AFTER UPDATE OF text ON messages
WHEN new.flags & 8 AND new.text = '' AND new.extra = '' AND (old.text != '' OR old.extra != '')
BEGIN INSERT INTO losses (bucket) VALUES (old.ref >> 12 << 12); END;
INSERT INTO losses (bucket)
SELECT bucket FROM pruned_messages UNION ALL SELECT ref >> 12 << 12 FROM messages INDEXED BY messages_by_chat WHERE flags & 8;

-- The addresses of the people whom a purge has erased, by their SHA-256. History from before then is not stored.
CREATE TABLE erased_people (
	address BLOB PRIMARY KEY,
	party   INTEGER NOT NULL,  -- which may since have been merged
	at      INTEGER NOT NULL   -- seconds
) STRICT, WITHOUT ROWID;


-- Late changes, and imports.

-- The minutes by which a file has proved to be later than WhatsApp, as a JSON list. Summer time can make them several.
ALTER TABLE imports ADD COLUMN shifts TEXT NOT NULL DEFAULT '[]';

-- A file in a wrong zone may hold messages up to 23 hours later than it says.
UPDATE facts SET at = max(at, min(at + 23 * 3600000, unixepoch() * 1000)) WHERE field = 'imported';

-- Imported messages that have yet to move to their time in another zone, in the order of their file.
CREATE TABLE import_moves (
	seq    INTEGER PRIMARY KEY,
	ref    INTEGER NOT NULL,
	second INTEGER NOT NULL
) STRICT;

CREATE INDEX retired_refs_by_key ON retired_refs (key);


-- Copies of the archive.
