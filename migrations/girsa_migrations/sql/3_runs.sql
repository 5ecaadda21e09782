/* Each run with the counts of its chunks, and the state that follows from them. */
CREATE OR REPLACE VIEW store.progress AS
SELECT r.id, r.analyzer, r.version, r.unit, r.gpu, r.parameters, r.question, r.selection, r.scope,
       r.after, r.corpus_revision, r.resolved, r.notices, r.created_at, r.portions, r.purpose,
       r.renewal_of, r.renews, r.named_witnesses, r.current_units,
       c.*,
       CASE WHEN c.done = c.chunks THEN 'done'
            WHEN r.cancelled THEN 'cancelled'
            WHEN c.done + c.failed = c.chunks THEN 'failed'
            WHEN EXISTS (SELECT FROM store.chunk e
                         JOIN store.run earlier ON earlier.id = e.run_id
                         WHERE e.run_id = ANY (r.after)
                           AND e.state <> 'done'
                           AND (e.state = 'failed' OR earlier.cancelled)) THEN 'blocked'
            WHEN EXISTS (SELECT FROM store.chunk
                         WHERE run_id = ANY (r.after) AND state <> 'done') THEN 'waiting'
            WHEN c.done + c.failed + c.running = 0 THEN 'queued'
            ELSE 'running'
       END AS state
FROM store.run r, LATERAL (
    SELECT count(*) AS chunks,
           count(*) FILTER (WHERE state = 'done') AS done,
           count(*) FILTER (WHERE state = 'failed') AS failed,
           count(*) FILTER (WHERE state = 'running') AS running,
           coalesce(sum(cardinality(unit_ids)), 0) AS units,
           coalesce(sum(results), 0) AS results,
           max(finished_at) AS finished_at
    FROM store.chunk
    WHERE run_id = r.id
) c;

-- One row for each run of an analyzer: what to cite for its results.
CREATE OR REPLACE VIEW runs AS
SELECT id AS run_id,  -- The number by which results and `girsa jobs` know it.
       analyzer,  -- The analyzer's name.
       version,  -- The analyzer's version.
       state,
           -- queued, waiting (for an earlier run), blocked (by one that stopped), running, done,
           -- failed or cancelled.
       parameters,  -- Every parameter, defaults included.
       selection,  -- The collections, works, witnesses and ranges asked for.
       resolved AS models,  -- The models that it used.
       notices,  -- What it had to say, such as that a model could not be had.
       corpus_revision,  -- A hash of all texts in the database when it was started.
       units,  -- How many lacunae, segments, witnesses or works it computes.
       results,  -- How many results it stored.
       chunks,  -- How many pieces of work it has.
       done AS chunks_done,  -- How many are done.
       failed AS chunks_failed,  -- How many failed.
       created_at,  -- When it was started.
       finished_at,  -- When a chunk last ended.
       current_units,  -- How many more its selection has, whose results were current.
       renewal_of  -- The run whose results it renews, if it does.
FROM store.progress;

-- The models that were trained or added.
CREATE OR REPLACE VIEW models AS
SELECT id AS model_id,  -- The number by which runs cite it.
       name,  -- Its name. Training again under a name adds a row.
       analyzer AS kind,  -- encoder, tokenizer, or the analyzer that it is for.
       in_use,  -- Whether it is the default of its kind.
       details -> 'scores' AS scores,  -- How it did on held-out text.
       details,  -- Its recipe, the texts that it saw and did not see, and its history.
       (SELECT coalesce(sum(length(content)), 0) FROM store.model_piece
        WHERE model_id = m.id) AS bytes,  -- Its size.
       created_at  -- When it was stored.
FROM store.model m
WHERE fingerprint = '';
