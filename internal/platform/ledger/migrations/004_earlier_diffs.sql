-- Until now no event said that a patch's diff went back to its agent. This works it out, once, for the
-- patches already on record: a diff was sent if the patch was a preview, and it quotes each text file
-- that existed and whose lines it changes.
CREATE TABLE earlier_diffs (
    seq  INTEGER NOT NULL, -- of the patch's action.proposed event
    path TEXT NOT NULL,
    PRIMARY KEY (seq, path)
) STRICT, WITHOUT ROWID;

INSERT OR IGNORE INTO earlier_diffs
SELECT e.seq, coalesce(nullif(file.value ->> 'old_path', ''), file.value ->> 'path')
FROM actions a
JOIN event_log e ON e.action_id <> '' AND e.action_id = a.id AND e.type = 'action.proposed',
     json_each(a.view, '$.detail.files') file
WHERE a.view ->> 'kind' = 'patch'
  AND (a.status = 'previewed' OR NOT a.view ->> 'asked' OR EXISTS (
      SELECT 1 FROM event_log later
      WHERE later.action_id <> '' AND later.action_id = a.id AND later.type = 'tool.called' AND later.details ->> 'tool' = 'apply_patch'))
  AND file.value ->> 'before_sha256' <> ''
  AND NOT coalesce(file.value ->> 'binary', 0)
  AND coalesce(file.value ->> 'added', 0) + coalesce(file.value ->> 'removed', 0) > 0;
