-- Counts the messages ever added and the placeholders ever replaced, so that a list of chats can tell whether any came between its pages.
CREATE TABLE arrivals (number INTEGER NOT NULL) STRICT;
INSERT INTO arrivals VALUES (0);

CREATE TRIGGER chat_grew AFTER UPDATE OF messages ON parties WHEN new.messages > old.messages
BEGIN UPDATE arrivals SET number = number + new.messages - old.messages; END;
CREATE TRIGGER placeholder_replaced AFTER UPDATE OF flags ON messages WHEN old.flags & 1 AND NOT new.flags & 1
BEGIN UPDATE arrivals SET number = number + 1; END;
