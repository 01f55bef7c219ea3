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

-- Counts the messages ever added and the placeholders ever replaced, so that a list of chats can tell whether any came between its pages.
CREATE TABLE arrivals (number INTEGER NOT NULL) STRICT;
INSERT INTO arrivals VALUES (0);

CREATE TRIGGER chat_grew AFTER UPDATE OF messages ON parties WHEN new.messages > old.messages
BEGIN UPDATE arrivals SET number = number + new.messages - old.messages; END;
CREATE TRIGGER placeholder_replaced AFTER UPDATE OF flags ON messages WHEN old.flags & 1 AND NOT new.flags & 1
BEGIN UPDATE arrivals SET number = number + 1; END;

-- When a blob was announced, by WhatsApp's clock. Its state may now also be 'replaced', by a new upload of it.
ALTER TABLE history_blobs ADD COLUMN announced_at INTEGER NOT NULL DEFAULT 0;
UPDATE history_blobs SET announced_at = at;

-- Chats that the first sync named without giving a message of theirs.
CREATE TABLE named_chats (chat INTEGER PRIMARY KEY) STRICT;
CREATE INDEX groups_without_messages ON parties (id) WHERE last_key = 0 AND kind = 'group';

-- The rest withdraws evidence that formats 1 and 2 took on trust. An export asks the phone for it again.
-- A key is seconds << 16. Types 11 and 12 are calls and notices, and flag 16 marks an imported message.

-- A message dated in the future made a span reach there.
UPDATE spans SET stop = (SELECT linked_at FROM links WHERE id = link)
WHERE source IN ('bootstrap', 'sync') AND stop > (SELECT linked_at FROM links WHERE id = link);
DELETE FROM spans
WHERE source = 'on_demand' AND stop > (SELECT ifnull(max(at), 0) + 1 FROM history_blobs b WHERE b.link = spans.link AND kind = 'on_demand');

-- The first sync vouched for all time in a chat of which it gave no message.
INSERT OR IGNORE INTO named_chats
SELECT chat FROM spans WHERE source IN ('bootstrap', 'sync') AND start = 0 AND NOT EXISTS (
	SELECT 1 FROM messages m WHERE m.chat = spans.chat AND m.key < spans.stop << 16 AND NOT m.flags & 16);
DELETE FROM spans WHERE source IN ('bootstrap', 'sync') AND chat IN named_chats;
-- Or the first piece did, and later pieces had messages of that chat after all. Their spans stay.
DELETE FROM spans WHERE source = 'bootstrap' AND start = 0 AND EXISTS (
	SELECT 1 FROM spans later WHERE (later.chat, later.source, later.link) = (spans.chat, 'sync', spans.link));

-- An empty answer on demand vouched for all time before its anchor. Which answers were empty was not kept, but it can be
-- worked out for an archive with one link and no hole, since only answers brought messages older than the first sync's.
CREATE TEMP TABLE answered AS
SELECT chat, (
	SELECT count(*) FROM messages m WHERE m.chat = s.chat AND m.type != 11 AND NOT m.flags & 16
		AND m.key < (SELECT min(start) - 1 FROM spans WHERE chat = s.chat AND source != 'on_demand') << 16
) AS messages
FROM spans s WHERE source = 'on_demand' GROUP BY chat;

DELETE FROM spans WHERE source = 'on_demand' AND start = 0 AND (
	(SELECT messages FROM answered WHERE answered.chat = spans.chat) = 0
	OR (SELECT count(*) FROM links) > 1
	OR (SELECT count(*) FROM spans WHERE chat = 0) > 1
	OR EXISTS (SELECT 1 FROM history_blobs WHERE kind != 'other' AND state != 'done'));

-- An answer has at most 50 messages. If there were more answers than those messages need, any chat's last may have been empty.
UPDATE spans SET start = 1 + (
	SELECT min(key) >> 16 FROM messages m WHERE m.chat = spans.chat AND m.type NOT IN (11, 12) AND NOT m.flags & 16)
WHERE source = 'on_demand' AND start = 0
	AND (SELECT count(*) FROM history_blobs WHERE kind = 'on_demand') > (SELECT sum(max(1, (messages + 49) / 50)) FROM answered);
DROP TABLE answered;
DELETE FROM spans WHERE chat > 0 AND start >= stop;

-- A whole roster shows that the groups were listed.
INSERT INTO meta (name, value)
SELECT 'groups_listed', value FROM meta WHERE name = 'device' AND EXISTS (
	SELECT 1 FROM facts WHERE field = 'roster' AND at / 1000 >= (SELECT max(linked_at) FROM links));

-- Statuses that came as <status> were dropped. Receiving was recorded up to 75 seconds late.
INSERT INTO meta (name, value) SELECT 'statuses_kept_from', min(max(stop) + 75, unixepoch()) FROM spans WHERE chat = 0 HAVING count(*) > 0;
