/* The state of a result set is decided here, and nowhere else. `assess` compares what a basis saw
   with what is so now, whenever a ground changes. `set_state` adds what has happened to the set's
   own passages. */
CREATE OR REPLACE VIEW store.set_state AS
SELECT s.id, s.run_id, s.unit, s.unit_id, s.of_parallels, s.analyzer, s.question, s.purpose,
       s.asked_in, s.work_id, s.witness_id, s.passage_id, s.position, s.portion, s.scope,
       s.witness_ids, s.passages, s.basis_id, s.changed, s.hidden, s.quick, s.classifies,
       s.overlays, s.abstention, b.reads_selection,
       CASE WHEN s.basis_id IS NULL THEN 'superseded'
            WHEN s.changed IS NOT NULL THEN 'void'
            ELSE b.state
       END AS state,
       coalesce(s.changed, b.reason) AS reason
FROM store.result_set s
LEFT JOIN store.basis b ON b.id = s.basis_id;

/* Copies into each collation what word_pairs reads for every row: its state, that of its
   categories, and the name of its work. */
CREATE OR REPLACE FUNCTION store.show_collations() RETURNS void LANGUAGE sql AS $$
    UPDATE store.collation_set c
    SET (state, classes_state, work) = (now.state, now.classes_state, now.work)
    FROM (
        SELECT set_id,
               (SELECT state FROM store.set_state WHERE id = set_id AND NOT hidden) AS state,
               (SELECT state FROM store.set_state
                WHERE (run_id, unit_id, of_parallels) = (own.classes_run_id, own.unit_id, false)
               ) AS classes_state,
               (SELECT name FROM store.work WHERE id = own.unit_id) AS work
        FROM store.collation_set own
        OFFSET 0
    ) now
    WHERE c.set_id = now.set_id
      AND (c.state, c.classes_state, c.work)
          IS DISTINCT FROM (now.state, now.classes_state, now.work)
$$;

/* Gives each basis the state and the reason of the worst of its grounds that have changed. Where
   none has, the aggregates are null, and the basis is current. */
CREATE OR REPLACE FUNCTION store.assess(basis_ids int[]) RETURNS void LANGUAGE sql AS $$
    UPDATE store.basis b
    SET (state, reason) = (
        SELECT coalesce(max(CASE WHEN worst.voids THEN 'void' ELSE 'improvable' END), 'current'),
               max(worst.if_changed)
        FROM (SELECT own.voids, g.if_changed
              FROM store.basis_ground own
              JOIN store.ground g ON g.id = own.ground_id
              WHERE own.basis_id = b.id AND own.seen IS DISTINCT FROM g.fingerprint
              ORDER BY own.voids DESC, g.if_changed
              LIMIT 1) worst)
    WHERE b.id = ANY (basis_ids);
    SELECT store.show_collations();
$$;

/* Views of many rows read a row's basis, and not its set. This takes the basis from the rows of a
   set that is void by a passage or hidden, and gives it back to those of one that is no longer
   hidden. */
CREATE OR REPLACE FUNCTION store.withhold(set_ids bigint[]) RETURNS void LANGUAGE sql AS $$
    WITH s AS MATERIALIZED (
        SELECT id, run_id, unit_id,
               CASE WHEN changed IS NULL AND NOT hidden THEN basis_id END AS shown
        FROM unnest(set_ids) AS given(id)
        JOIN store.result_set USING (id)
    ), predictions AS (
        UPDATE store.prediction x
        SET basis_id = s.shown
        FROM s
        WHERE (x.run_id, x.unit_id, x.set_id) = (s.run_id, s.unit_id, s.id)
          AND x.basis_id IS DISTINCT FROM s.shown
    )
    UPDATE store.parallel x
    SET basis_id = s.shown
    FROM s
    WHERE (x.run_id, x.unit_id, x.set_id) = (s.run_id, s.unit_id, s.id)
      AND x.basis_id IS DISTINCT FROM s.shown;
    SELECT store.show_collations();
$$;

/* The second condition follows from the first. It lets indexes find the few sets that are void. */
CREATE OR REPLACE VIEW store.void_set AS
SELECT id, run_id, unit_id, of_parallels, analyzer, hidden
FROM store.set_state
WHERE state = 'void' AND id IN (
    SELECT id FROM store.result_set WHERE changed IS NOT NULL
    UNION ALL
    SELECT own.id
    FROM store.basis b,
         LATERAL (SELECT id FROM store.result_set WHERE basis_id = b.id OFFSET 0) own
    WHERE b.state = 'void');

-- One row for each analyzer's results about one lacuna, segment, witness or work, and whether they
-- still hold.
-- order: set_id
CREATE OR REPLACE VIEW result_sets AS
SELECT s.analyzer,  -- The analyzer's name.
       work.name AS work,  -- The work.
       w.siglum AS witness,  -- The siglum, or null for a set about several witnesses.
       coalesce(s.scope, p.ref) AS scope,
           -- The passage; or the book or range, with the witnesses if they were chosen.
       s.state,
           -- current, improvable (true, but there is more to go on), void (not shown) or
           -- superseded.
       s.reason,  -- Why it is improvable or void.
       s.run_id,  -- The run that computed it.
       s.question,  -- The parameters by which results are kept side by side.
       s.unit,  -- lacuna, segment, witness or work.
       s.of_parallels,
           -- Whether it has a segment's parallels, which are a set apart from its score.
       nullif(split_part(s.purpose, ' ', 1), '') AS kept_for,
           -- The analyzer that needed it, if no user asked for it.
       ARRAY(SELECT siglum FROM store.witness
             WHERE id = ANY (coalesce(s.witness_ids, ARRAY[s.witness_id]))
             ORDER BY 1) AS witnesses,
           -- The witnesses that it is about, less any that have been removed.
       s.passage_id,  -- The passage in which its lacuna or segment begins.
       s.position,  -- The position there, when it was computed.
       s.abstention,  -- Why the analyzer had no answer, if it had none.
       s.asked_in,
           -- The run that last asked for it. Where sets about a work overlap, the latest is shown.
       s.id AS set_id  -- The number by which other views know it.
FROM store.set_state s
JOIN store.work ON work.id = s.work_id
LEFT JOIN store.witness w ON w.id = s.witness_id
LEFT JOIN store.passage p ON p.id = s.passage_id;
