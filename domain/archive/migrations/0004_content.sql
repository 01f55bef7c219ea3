-- Recent messages of a group that a member shared with the owner. A row stays, so that a repeat is not fetched again.
CREATE TABLE bundles (
	chat     TEXT NOT NULL,     -- with sender and wa_id, the announcing message, by address
	sender   TEXT NOT NULL,
	wa_id    TEXT NOT NULL,
	at       INTEGER NOT NULL,  -- seconds
	failures INTEGER NOT NULL DEFAULT 0,
	ticket   BLOB,              -- NULL once it is stored or given up
	PRIMARY KEY (chat, wa_id)
) STRICT;
