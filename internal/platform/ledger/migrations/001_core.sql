CREATE TABLE workspaces (
    id        TEXT PRIMARY KEY,
    path      TEXT NOT NULL UNIQUE,
    opened_at TEXT -- null until a bridge has served it
) STRICT;

CREATE TABLE runs (
    id              TEXT PRIMARY KEY,
    workspace_id    TEXT NOT NULL,
    execution_owner TEXT NOT NULL CHECK (execution_owner IN ('remote_workspace', 'client', 'bridge')),
    name            TEXT NOT NULL,
    tier            TEXT NOT NULL,
    started_at      TEXT NOT NULL,
    ended_at        TEXT
) STRICT;
CREATE INDEX runs_by_workspace ON runs (workspace_id, started_at);
CREATE INDEX runs_open ON runs (id) WHERE ended_at IS NULL;

CREATE TRIGGER runs_keep_their_binding BEFORE UPDATE OF id, workspace_id, execution_owner ON runs
BEGIN SELECT RAISE(ABORT, 'a run''s workspace and execution owner are fixed'); END;
CREATE TRIGGER runs_are_never_deleted BEFORE DELETE ON runs
BEGIN SELECT RAISE(ABORT, 'a run''s workspace and execution owner are fixed'); END;
-- INSERT OR REPLACE removes the old row without firing a delete trigger.
CREATE TRIGGER runs_are_never_replaced BEFORE INSERT ON runs WHEN EXISTS (SELECT 1 FROM runs WHERE id = NEW.id)
BEGIN SELECT RAISE(ABORT, 'a run''s workspace and execution owner are fixed'); END;

-- AUTOINCREMENT remembers the highest seq, which exposes a cut tail.
CREATE TABLE event_log (
    seq          INTEGER PRIMARY KEY AUTOINCREMENT,
    time         TEXT NOT NULL,
    type         TEXT NOT NULL,
    actor        TEXT NOT NULL,
    door         TEXT NOT NULL,
    workspace_id TEXT NOT NULL,
    run_id       TEXT NOT NULL,
    action_id    TEXT NOT NULL,
    details      TEXT NOT NULL,
    hash         TEXT NOT NULL
) STRICT;
CREATE INDEX event_log_by_run ON event_log (run_id);
CREATE INDEX event_log_by_action ON event_log (action_id) WHERE action_id <> '';

CREATE TRIGGER event_log_is_never_updated BEFORE UPDATE ON event_log
BEGIN SELECT RAISE(ABORT, 'event_log is append-only'); END;
CREATE TRIGGER event_log_is_never_deleted BEFORE DELETE ON event_log
BEGIN SELECT RAISE(ABORT, 'event_log is append-only'); END;
CREATE TRIGGER event_log_is_never_replaced BEFORE INSERT ON event_log WHEN NEW.seq <= (SELECT max(seq) FROM event_log)
BEGIN SELECT RAISE(ABORT, 'event_log is append-only'); END;

CREATE TABLE actions (
    id           TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL,
    owner_id     TEXT NOT NULL,
    status       TEXT NOT NULL,
    ended_at     TEXT NOT NULL, -- empty until it ends
    view         TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX actions_by_owner ON actions (owner_id, ended_at);
CREATE INDEX actions_unfinished ON actions (workspace_id) WHERE status IN ('pending', 'approved', 'running');

-- Diffs and command output. Only this table holds file content, and it is pruned.
CREATE TABLE blobs (
    key        TEXT PRIMARY KEY,
    created_at TEXT NOT NULL,
    data       BLOB NOT NULL
) STRICT;
