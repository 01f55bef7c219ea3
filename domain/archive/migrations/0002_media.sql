-- Set once fetch_on_arrival has had its try at the file.
ALTER TABLE files ADD COLUMN sought INTEGER NOT NULL DEFAULT 0;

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
