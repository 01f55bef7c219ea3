SELECT 1; -- a script needs a statement

-- The search index.


-- Disappearing messages.


-- Late changes, and imports.


-- Copies of the archive.
