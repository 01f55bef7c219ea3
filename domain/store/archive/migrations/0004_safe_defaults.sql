-- The search index.

-- The old index only hid the words of a deleted message. The program fills the new one, in steps.
-- It has no column "tags", so that a process of an earlier release that is still running fails to write to it.
DROP TABLE search;
CREATE VIRTUAL TABLE search USING fts5 (
	words, filters, parts, content = '', prefix = 2, tokenize = 'unicode61 remove_diacritics 2'
);
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);
INSERT INTO search (search, rank) VALUES ('hashsize', 8388608);
-- With more, FTS5 may put off a merge of two segments that it has begun.
INSERT INTO search (search, rank) VALUES ('usermerge', 2);
CREATE VIRTUAL TABLE search_terms USING fts5vocab (search, col);

-- Empty between transactions. It tells which terms FTS5 makes of a text that has left the index.
CREATE VIRTUAL TABLE erased_text USING fts5 (
	words, content = '', columnsize = 0, detail = none, tokenize = 'unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE erased_terms USING fts5vocab (erased_text, row);

-- All that a message's entry in the index is made of.
CREATE VIEW entry_sources AS
SELECT key, chat, sender, type, text, extra,
	ifnull((SELECT r.text FROM files f CROSS JOIN readings r ON r.sha256 = f.sha256 WHERE f.key = m.key), '') AS transcript
FROM messages m;

-- FTS5 needs the very text of an entry to take it out. So whatever changes a source first leaves
-- here what it was, and the transaction ends by bringing the index in line.
CREATE TABLE stale_entries (
	key        INTEGER PRIMARY KEY,
	chat       INTEGER NOT NULL,
	sender     INTEGER NOT NULL,
	type       INTEGER NOT NULL,
	text       TEXT NOT NULL,
	extra      TEXT NOT NULL,
	transcript TEXT NOT NULL
) STRICT;

CREATE TRIGGER message_changing BEFORE UPDATE OF key, chat, sender, type, text, extra ON messages
BEGIN INSERT INTO stale_entries SELECT * FROM entry_sources WHERE key = old.key ON CONFLICT DO NOTHING; END;
CREATE TRIGGER message_moved AFTER UPDATE OF key ON messages
BEGIN INSERT INTO stale_entries SELECT * FROM entry_sources WHERE key = new.key ON CONFLICT DO NOTHING; END;
CREATE TRIGGER message_going BEFORE DELETE ON messages
BEGIN INSERT INTO stale_entries SELECT * FROM entry_sources WHERE key = old.key ON CONFLICT DO NOTHING; END;
CREATE TRIGGER file_coming BEFORE INSERT ON files
WHEN EXISTS (SELECT 1 FROM readings WHERE sha256 = new.sha256) OR EXISTS (SELECT 1 FROM files WHERE key = new.key)
BEGIN INSERT INTO stale_entries SELECT * FROM entry_sources WHERE key = new.key ON CONFLICT DO NOTHING; END;
CREATE TRIGGER file_changing BEFORE UPDATE OF key, sha256 ON files
BEGIN INSERT INTO stale_entries SELECT * FROM entry_sources WHERE key IN (old.key, new.key) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER file_going BEFORE DELETE ON files
BEGIN INSERT INTO stale_entries SELECT * FROM entry_sources WHERE key = old.key ON CONFLICT DO NOTHING; END;
CREATE TRIGGER reading_coming BEFORE INSERT ON readings
BEGIN INSERT INTO stale_entries SELECT * FROM entry_sources WHERE key IN (SELECT key FROM files WHERE sha256 = new.sha256) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER reading_going BEFORE DELETE ON readings
BEGIN INSERT INTO stale_entries SELECT * FROM entry_sources WHERE key IN (SELECT key FROM files WHERE sha256 = old.sha256) ON CONFLICT DO NOTHING; END;


-- Deleted messages, and their copies.

-- Replies that hold an excerpt, by the ID of the message that they quote, and sends that hold their words.
CREATE INDEX messages_quoting ON messages (extra ->> '$.reply.id')
WHERE instr(extra, '"reply":') AND nullif(extra, '') ->> '$.reply.text' NOT NULL;
CREATE INDEX outbox_held ON outbox (wa_id) WHERE message NOT NULL;

-- A message that was removed on purpose now names its sender, so that it keeps nobody else's out.
ALTER TABLE pruned_messages RENAME TO pruned_without_sender;
CREATE TABLE pruned_messages (
	bucket INTEGER NOT NULL,
	party  INTEGER NOT NULL,            -- the chat; it and the sender may since have been merged
	sender INTEGER NOT NULL DEFAULT 0,  -- 0 stands for anybody
	PRIMARY KEY (bucket, party, sender)
) STRICT, WITHOUT ROWID;
INSERT INTO pruned_messages (bucket, party) SELECT bucket, party FROM pruned_without_sender;
DROP TABLE pruned_without_sender;

-- Messages that are gone but may be stored again, such as those that were too old to keep.
-- While they are gone, no edit or quote of theirs is kept.
CREATE TABLE dropped_messages (bucket INTEGER PRIMARY KEY) STRICT;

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
