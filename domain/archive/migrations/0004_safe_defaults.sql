-- The search index.


-- Disappearing messages.


-- Late changes, and imports.


-- Copies of the archive.
