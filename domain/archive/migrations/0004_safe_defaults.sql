SELECT 1; -- a script needs a statement

-- The search index.


-- Disappearing messages.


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
