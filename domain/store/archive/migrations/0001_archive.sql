-- A party is a person, which is also the direct chat with that person, or a group or channel.
CREATE TABLE parties (
	id          INTEGER PRIMARY KEY,
	public      TEXT NOT NULL UNIQUE,        -- the opaque ID, without its prefix
	kind        TEXT NOT NULL,               -- domain.ChatKind
	origin      INTEGER NOT NULL DEFAULT 0,  -- 0 WhatsApp, 1 an imported chat, 2 a sender in an imported chat
	phone       TEXT NOT NULL DEFAULT '',
	name        TEXT NOT NULL DEFAULT '',    -- with name_source and folded, derived from facts
	name_source TEXT NOT NULL DEFAULT '',
	folded      TEXT NOT NULL DEFAULT '',
	last_key    INTEGER NOT NULL DEFAULT 0,  -- of the chat's newest message
	last_mine   INTEGER NOT NULL DEFAULT 0,  -- of the newest that the owner wrote
	messages    INTEGER NOT NULL DEFAULT 0,
	merged_into INTEGER                      -- the row stays so that its opaque ID keeps working
) STRICT;

CREATE INDEX parties_by_activity ON parties (last_key, origin, kind) WHERE last_key > 0;
CREATE INDEX parties_by_name ON parties (folded);

-- Party 1 is the owner, linked or not.
INSERT INTO parties (id, public, kind) VALUES (1, lower(hex(randomblob(5))), 'direct');

CREATE TABLE addresses (
	address TEXT PRIMARY KEY,
	party   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX addresses_by_party ON addresses (party);

-- Names and settings of a party. The latest wins, whatever the order of arrival.
CREATE TABLE facts (
	party INTEGER NOT NULL,
	field TEXT NOT NULL,
	value TEXT NOT NULL,
	at    INTEGER NOT NULL,  -- milliseconds
	PRIMARY KEY (party, field)
) STRICT, WITHOUT ROWID;

CREATE TABLE members (
	chat   INTEGER NOT NULL,
	person INTEGER NOT NULL,
	admin  INTEGER NOT NULL,
	gone   INTEGER NOT NULL,
	at     INTEGER NOT NULL,  -- milliseconds
	PRIMARY KEY (chat, person)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_person ON members (person);

CREATE TABLE messages (
	key    INTEGER PRIMARY KEY,  -- seconds << 16 | order within the second
	ref    INTEGER NOT NULL,     -- the opaque ID: hash of wa_id << 12 | a serial
	chat   INTEGER NOT NULL,
	sender INTEGER NOT NULL,     -- 0 when WhatsApp itself speaks
	type   INTEGER NOT NULL,
	flags  INTEGER NOT NULL,
	wa_id  TEXT NOT NULL,
	text   TEXT NOT NULL,
	extra  TEXT NOT NULL         -- JSON, or ''
) STRICT;
CREATE UNIQUE INDEX messages_by_ref ON messages (ref);
CREATE INDEX messages_by_chat ON messages (chat, key, sender, type, flags);
CREATE INDEX messages_missing ON messages (key) WHERE flags & 1;
CREATE INDEX messages_to_me ON messages (chat, key) WHERE flags & 2;

-- The opaque IDs of copies that a merge of two chats made redundant.
CREATE TABLE retired_refs (
	ref INTEGER PRIMARY KEY,
	key INTEGER NOT NULL
) STRICT;

-- Every message has a row here, under its key. Tags name its chat, sender and type.
CREATE VIRTUAL TABLE search USING fts5 (
	words, tags, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);

CREATE TABLE files (
	key    INTEGER PRIMARY KEY,
	sha256 BLOB,
	ticket BLOB,
	sought INTEGER NOT NULL DEFAULT 0  -- set once fetch_on_arrival has had its try
) STRICT;
CREATE INDEX files_by_hash ON files (sha256);

-- What a machine made of a file.
CREATE TABLE readings (
	sha256  BLOB NOT NULL UNIQUE,
	text    TEXT NOT NULL,
	details TEXT NOT NULL  -- JSON: the rest of domain.Reading
) STRICT;

-- A reading goes with the last message that has its file.
CREATE TRIGGER forget_reading AFTER DELETE ON files BEGIN
	DELETE FROM readings WHERE sha256 = old.sha256 AND NOT EXISTS (SELECT 1 FROM files WHERE sha256 = old.sha256);
END;

-- Hashes of files whose messages were deleted, until the cached copies are removed.
CREATE TABLE dropped_files (sha256 BLOB PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE raw_messages (
	key INTEGER PRIMARY KEY,
	raw BLOB NOT NULL
) STRICT;

-- Edits, deletions, reactions, votes and receipts, whether or not their target has come.
-- Parties here may since have been merged.
CREATE TABLE changes (
	bucket  INTEGER NOT NULL,  -- the target's ref without its serial
	wa_id   TEXT NOT NULL,
	chat    INTEGER NOT NULL,
	author  INTEGER NOT NULL,  -- of the target; 0 if not stated
	kind    INTEGER NOT NULL,
	actor   INTEGER NOT NULL,
	at      INTEGER NOT NULL,  -- milliseconds
	value   TEXT NOT NULL,
	waiting INTEGER NOT NULL,  -- an edit or deletion that has not taken effect
	PRIMARY KEY (bucket, wa_id, chat, author, kind, actor, at)
) STRICT, WITHOUT ROWID;
CREATE INDEX changes_waiting ON changes (bucket) WHERE waiting;

CREATE TABLE sealed (
	bucket   INTEGER NOT NULL,
	wa_id    TEXT NOT NULL,
	id       TEXT NOT NULL,
	tried    INTEGER NOT NULL DEFAULT 0,  -- since the target last arrived
	envelope BLOB NOT NULL,
	PRIMARY KEY (bucket, wa_id, id)
) STRICT;
CREATE INDEX sealed_untried ON sealed (bucket) WHERE NOT tried;

-- Every message that was handed to WhatsApp. The message is here until it is known to have gone out.
CREATE TABLE outbox (
	wa_id   TEXT PRIMARY KEY,
	message TEXT,
	taken   INTEGER NOT NULL DEFAULT 0  -- there is evidence that WhatsApp took it
) STRICT, WITHOUT ROWID;

-- The stretch [start, stop), in seconds, of each chat from which an action removed messages.
CREATE TABLE prunings (
	action TEXT NOT NULL,
	party  INTEGER NOT NULL,  -- the chat, which may since have been merged
	start  INTEGER NOT NULL,
	stop   INTEGER NOT NULL,
	PRIMARY KEY (action, party)
) STRICT, WITHOUT ROWID;

-- Messages that were removed on purpose, and are not stored if they arrive again.
CREATE TABLE pruned_messages (
	bucket INTEGER NOT NULL,
	party  INTEGER NOT NULL,  -- as above
	PRIMARY KEY (bucket, party)
) STRICT, WITHOUT ROWID;

-- The latest messages that came live, in order of arrival, for processes that push them.
CREATE TABLE feed (
	seq INTEGER PRIMARY KEY,
	ref INTEGER NOT NULL,
	at  INTEGER NOT NULL  -- milliseconds, when it was stored
) STRICT;

-- Messages that were queued for the assistant.
CREATE TABLE inbox (
	ref        INTEGER PRIMARY KEY,
	person     INTEGER NOT NULL,
	at         INTEGER NOT NULL,              -- milliseconds, when it was written
	state      TEXT NOT NULL DEFAULT 'open',  -- or answered, or cleared
	changed_at INTEGER NOT NULL,              -- milliseconds, when it was queued or answered
	skipped    INTEGER NOT NULL DEFAULT 0     -- requests that its cooldown kept out
) STRICT;
CREATE INDEX inbox_by_person ON inbox (person, at);
CREATE INDEX inbox_by_state ON inbox (state, changed_at);

-- One row for each time that the account was linked.
CREATE TABLE links (
	id        INTEGER PRIMARY KEY,
	linked_at INTEGER NOT NULL,
	queued_at INTEGER  -- WhatsApp has queued for us everything since; NULL once another login took from the queue
) STRICT;

CREATE TABLE history_blobs (
	seq      INTEGER PRIMARY KEY,
	id       TEXT NOT NULL UNIQUE,
	link     INTEGER NOT NULL,
	kind     TEXT NOT NULL,
	position INTEGER NOT NULL,
	progress INTEGER NOT NULL,
	request  TEXT NOT NULL,
	state    TEXT NOT NULL DEFAULT 'pending',  -- or done, or lost
	at       INTEGER NOT NULL,                 -- of the last change of state
	refusals INTEGER NOT NULL DEFAULT 0,
	ticket   BLOB
) STRICT;

-- Stretches [start, stop), in seconds, in which there is evidence that no message is missing.
CREATE TABLE spans (
	chat   INTEGER NOT NULL,  -- 0 for every chat on WhatsApp
	source TEXT NOT NULL,     -- live, bootstrap, sync or on_demand
	link   INTEGER NOT NULL,
	start  INTEGER NOT NULL,
	stop   INTEGER NOT NULL
) STRICT;
CREATE INDEX spans_by_chat ON spans (chat, source, link, start, stop);

CREATE TABLE imports (
	chat     INTEGER NOT NULL,
	sha256   TEXT NOT NULL,
	timezone TEXT NOT NULL,
	start    INTEGER NOT NULL,
	stop     INTEGER NOT NULL,
	PRIMARY KEY (chat, sha256)
) STRICT, WITHOUT ROWID;

-- The names under which people wrote in a chat's imported files. An imported message has its
-- label in wa_id, so it can follow when the name proves to be somebody else's.
-- Parties here may since have been merged.
CREATE TABLE labels (
	id     INTEGER PRIMARY KEY,
	chat   INTEGER NOT NULL,
	name   TEXT NOT NULL,
	person INTEGER NOT NULL,
	UNIQUE (chat, name)
) STRICT;

CREATE TABLE meta (
	name  TEXT PRIMARY KEY,
	value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
