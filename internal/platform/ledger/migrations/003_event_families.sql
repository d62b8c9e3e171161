-- The window filters events by the beginning of their type, newest first.
CREATE INDEX event_log_by_family ON event_log (substr(type, 1, 3));
