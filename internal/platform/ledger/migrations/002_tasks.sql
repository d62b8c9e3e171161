CREATE TABLE tasks (
    id           TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL,
    status       TEXT NOT NULL CHECK (status IN ('queued', 'running', 'done', 'failed', 'cancelled', 'interrupted')),
    created_at   TEXT NOT NULL,
    view         TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX tasks_by_workspace ON tasks (workspace_id, status);

CREATE TRIGGER tasks_keep_their_workspace BEFORE UPDATE OF id, workspace_id ON tasks
BEGIN SELECT RAISE(ABORT, 'a task''s workspace is fixed'); END;

-- For the totals of each model's use.
CREATE INDEX event_log_model_use ON event_log (time) WHERE type = 'model.finished';
