CREATE OR REPLACE VIEW store.progress AS
SELECT r.id, r.analyzer, r.version, r.unit, r.gpu, r.parameters, r.question, r.selection, r.scope, r.after,
       r.corpus_revision, r.resolved, r.notices, r.created_at, c.*,
       CASE WHEN c.done = c.chunks THEN 'done'
            WHEN r.cancelled THEN 'cancelled'
            WHEN c.done + c.failed = c.chunks THEN 'failed'
            WHEN EXISTS (SELECT FROM store.chunk e JOIN store.run earlier ON earlier.id = e.run_id
                         WHERE e.run_id = ANY (r.after) AND e.state <> 'done'
                           AND (e.state = 'failed' OR earlier.cancelled)) THEN 'blocked'
            WHEN EXISTS (SELECT FROM store.chunk WHERE run_id = ANY (r.after) AND state <> 'done') THEN 'waiting'
            WHEN c.done + c.failed + c.running = 0 THEN 'queued'
            ELSE 'running' END AS state
FROM store.run r, LATERAL (
    SELECT count(*) AS chunks,
           count(*) FILTER (WHERE state = 'done') AS done,
           count(*) FILTER (WHERE state = 'failed') AS failed,
           count(*) FILTER (WHERE state = 'running') AS running,
           coalesce(sum(cardinality(unit_ids)), 0) AS units,
           coalesce(sum(results), 0) AS results,
           max(finished_at) AS finished_at
    FROM store.chunk WHERE run_id = r.id
) c;

-- One row for each run of an analyzer: what to cite for its results.
CREATE OR REPLACE VIEW runs AS
SELECT id AS run_id,  -- The number by which results and `girsa jobs` know it.
       analyzer,  -- The analyzer's name.
       version,  -- The analyzer's version.
       state,  -- queued, waiting (for an earlier run), blocked (by one that stopped), running, done, failed or cancelled.
       parameters,  -- Every parameter, defaults included.
       selection,  -- The collections, works and witnesses asked for.
       resolved AS models,  -- The models that it used.
       notices,  -- What it had to say, such as that a model could not be had.
       corpus_revision,  -- A hash of all texts in the database when it was started.
       units,  -- How many lacunae, segments, witnesses or works it covers.
       results,  -- How many results it stored.
       chunks,  -- How many pieces of work it has.
       done AS chunks_done,  -- How many are done.
       failed AS chunks_failed,  -- How many failed.
       created_at,  -- When it was started.
       finished_at  -- When a chunk last ended.
FROM store.progress;

-- The models that were trained or added.
CREATE OR REPLACE VIEW models AS
SELECT id AS model_id,  -- The number by which runs cite it.
       name,  -- Its name. Training again under a name adds a row.
       analyzer AS kind,  -- encoder, tokenizer, or the analyzer that it is for.
       in_use,  -- Whether it is the default of its kind.
       details -> 'scores' AS scores,  -- How it did on held-out text.
       details,  -- Its recipe, the texts that it saw and did not see, and its history.
       (SELECT coalesce(sum(length(content)), 0) FROM store.model_piece WHERE model_id = m.id) AS bytes,  -- Its size.
       created_at  -- When it was stored.
FROM store.model m WHERE fingerprint = '';

-- The current ranked proposals of every analyzer, plugins included.
CREATE OR REPLACE VIEW predictions AS
SELECT r.analyzer,  -- The analyzer's name.
       p.work,  -- The work.
       p.witness,  -- The siglum.
       p.ref,  -- The reference of the passage.
       x.position,  -- The word concerned, or the first word of the unit.
       x.rank,  -- 1 for the highest score at this place.
       x.label,  -- What is proposed.
       x.score,  -- The analyzer's score.
       x.evidence,  -- The grounds for it, in words.
       x.details,  -- The same as data, if the analyzer gives any.
       r.question,  -- The parameters by which results are kept side by side.
       CASE r.unit WHEN 'segment' THEN x.unit_id END AS segment_id,  -- The segment, if that is the unit.
       x.revision,  -- The revision of the passage.
       p.id AS passage_id,  -- The passage.
       x.run_id  -- The run.
FROM store.prediction x
JOIN store.run r ON r.id = x.run_id
JOIN store.place p ON p.id = x.passage_id AND p.revision = x.revision
WHERE r.unit <> 'segment' OR EXISTS (SELECT FROM store.segment WHERE id = x.unit_id);

-- One row for each lost, partly lost or restored word, and for each gap.
CREATE OR REPLACE VIEW lacunae AS
SELECT p.work,  -- The work.
       p.witness,  -- The siglum.
       p.ref,  -- The reference of the passage.
       l.position,  -- The position of the word or gap.
       w.text,  -- The word as the edition has it.
       l.surviving,  -- Its ink. ◦ is one unread letter, ? one or more lost letters, and … a gap.
       l.extent,  -- The size of a gap in letters, where the source estimates it.
       l.proposal AS editor,  -- The word as the editor restores it.
       c.abstention,  -- Why `restore` has no good candidate, if it has none.
       c.run_id,  -- The run of `restore` that is current for it.
       p.id AS passage_id,  -- The passage.
       s.value AS accepted,  -- The reading that a reviewer accepted or gave, unless the passage has changed since.
       s.author AS accepted_by  -- That reviewer.
FROM store.lacuna l
LEFT JOIN store.standing s
       ON (s.passage_id, s.position, s.topic) = (l.passage_id, l.position, 'restore') AND s.verdict <> 'rejected'
JOIN store.place p ON p.id = l.passage_id
JOIN store.word w ON w.passage_id = l.passage_id AND w.position = l.position
LEFT JOIN store.coverage c ON c.analyzer = 'restore' AND c.question = '' AND c.unit_id = l.id;

-- Ranked candidates for each lacuna, beside the editor's restoration.
CREATE OR REPLACE VIEW restorations AS
SELECT x.work,  -- The work.
       x.witness,  -- The siglum.
       x.ref,  -- The reference of the passage.
       x.position,  -- The position of the damaged word.
       x.rank,  -- 1 for the likeliest candidate.
       x.label AS candidate,  -- The whole word proposed, or the words for a gap.
       x.score AS probability,  -- Of this word, however spelled with medial vav and yod. What the candidates leave of 1 is for other words.
       x.evidence,  -- The parallels and the model behind it.
       l.surviving,  -- The word's ink. ◦ is one unread letter, ? one or more lost letters, and … a gap.
       l.proposal AS editor,  -- The word as the editor restores it. The analyzer does not see this.
       x.details,  -- The evidence as data.
       x.passage_id,  -- The passage.
       x.run_id,  -- The run.
       s.verdict,  -- accepted, rejected, or corrected if a reviewer gave it before it was proposed.
       s.author AS reviewer  -- Whose verdict that is.
FROM predictions x
JOIN store.lacuna l ON l.passage_id = x.passage_id AND l.position = x.position
LEFT JOIN store.standing s ON (s.passage_id, s.position, s.topic, s.value) = (x.passage_id, x.position, 'restore', x.label)
WHERE x.analyzer = 'restore';

-- Intact words for which a look-alike is far likelier.
CREATE OR REPLACE VIEW doubtful_readings AS
SELECT work,  -- The work.
       witness,  -- The siglum.
       ref,  -- The reference of the passage.
       position,  -- The position of the word.
       details ->> 'written' AS written,  -- The word as transcribed.
       label AS suggestion,  -- The look-alike.
       score AS probability,  -- That the look-alike is what the page has, given the expected rate of errors.
       evidence,  -- What speaks for it.
       passage_id,  -- The passage.
       run_id  -- The run.
FROM predictions WHERE run_id = ANY (ARRAY(SELECT id FROM store.run WHERE analyzer = 'proofread'));
