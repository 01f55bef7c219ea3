-- How far each of WhatsApp's logs of app state has been followed.
CREATE TABLE state_logs (
	link       INTEGER NOT NULL,
	name       TEXT NOT NULL,
	version    INTEGER NOT NULL,
	fetched_at INTEGER NOT NULL,  -- milliseconds, when it was first read from its start; 0 until then
	damaged    INTEGER NOT NULL,
	asked_at   INTEGER NOT NULL,  -- milliseconds; 0 unless the phone's own copy is awaited
	PRIMARY KEY (link, name)
) STRICT, WITHOUT ROWID;

-- What the owner has set on the phone: a row for each entry of those logs, and for what history says.
-- Rows name addresses, not parties, so they create no chat and need no merging.
CREATE TABLE marks (
	entry    TEXT PRIMARY KEY,
	log      TEXT NOT NULL,     -- '' if no log can withdraw it
	kind     TEXT NOT NULL,     -- domain.MarkKind
	chat     TEXT NOT NULL,     -- '' for a mark of the account
	author   TEXT NOT NULL,     -- of the message; '' if not stated
	wa_id    TEXT NOT NULL,     -- '' unless it marks a message
	label    TEXT NOT NULL,
	value    TEXT NOT NULL,     -- '' is off
	link     INTEGER NOT NULL,  -- of several rows about one thing, the greatest by these four counts
	standing INTEGER NOT NULL,  -- 0 from history, 1 removed from the log, 2 in the log
	version  INTEGER NOT NULL,
	at       INTEGER NOT NULL,  -- milliseconds
	erases   INTEGER NOT NULL   -- a deletion that takes its message out of the archive
) STRICT, WITHOUT ROWID;
CREATE INDEX marks_by_target ON marks (wa_id, chat);
CREATE INDEX marks_erasing_by_chat ON marks (chat) WHERE erases;
CREATE INDEX marks_erasing_by_author ON marks (author) WHERE erases;
