-- Counts the changes to what the phone's history vouches for, so that readers can keep what they made of it.
CREATE TABLE history_revision (number INTEGER NOT NULL) STRICT;
INSERT INTO history_revision VALUES (1);

CREATE TRIGGER span_added AFTER INSERT ON spans WHEN new.chat > 0 BEGIN UPDATE history_revision SET number = number + 1; END;
CREATE TRIGGER span_changed AFTER UPDATE ON spans BEGIN UPDATE history_revision SET number = number + 1; END;
CREATE TRIGGER span_removed AFTER DELETE ON spans WHEN old.chat > 0 BEGIN UPDATE history_revision SET number = number + 1; END;
CREATE TRIGGER blob_added AFTER INSERT ON history_blobs BEGIN UPDATE history_revision SET number = number + 1; END;
CREATE TRIGGER blob_changed AFTER UPDATE ON history_blobs BEGIN UPDATE history_revision SET number = number + 1; END;
CREATE TRIGGER link_added AFTER INSERT ON links BEGIN UPDATE history_revision SET number = number + 1; END;

-- FTS5 writes a segment whenever its new words pass this many bytes. At the default of 1 MiB, a batch makes several to merge.
-- The option is in FTS5's source, not its manual. A version without it would ignore the stored value.
INSERT INTO search (search, rank) VALUES ('hashsize', 8388608);
