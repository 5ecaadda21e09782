ANALYZE store.run, store.coverage, store.prediction, store.word_pair, store.parallel,
        store.embedding, store.pair_class, store.segment, store.lacuna, store.revision;

-- What each run asked of each work.
-- A scope had divisions, and now has the passages that are in them.
CREATE TEMPORARY TABLE run_portion ON COMMIT DROP AS
SELECT r.id AS run_id, w.work_id, array_agg(w.id ORDER BY w.id) AS witness_ids,
       coalesce(nullif(min(chosen.value::text), 'null'), '[]')::jsonb AS divisions,
       coalesce(jsonb_agg(w.siglum ORDER BY w.siglum COLLATE "C") FILTER (
           WHERE r.selection -> 'witnesses' ? w.siglum OR (
               w.siglum = r.parameters ->> 'base'
               AND (r.selection -> 'collections') || (r.selection -> 'witnesses') <> '[]'
               AND NOT EXISTS (
                   SELECT FROM store.membership JOIN store.collection c ON c.id = collection_id
                   WHERE witness_id = w.id AND r.selection -> 'collections' ? c.name))
       ), '[]') AS sigla,
       CASE WHEN r.selection -> 'witnesses' <> '[]'
                 AND bool_and(r.selection -> 'witnesses' ? w.siglum
                              OR w.siglum IS NOT DISTINCT FROM r.parameters ->> 'base')
            THEN '[]' ELSE (SELECT coalesce(jsonb_agg(DISTINCT name), '[]')
                            FROM jsonb_array_elements(r.selection -> 'collections') name)
       END AS collections,
       jsonb_agg(w.siglum ORDER BY w.siglum COLLATE "C") AS all_sigla,
       r.selection -> 'witnesses' <> '[]' AS names_witnesses
FROM store.run r, jsonb_each(r.scope) chosen JOIN store.witness w ON w.id = chosen.key::int
GROUP BY r.id, w.work_id;

-- Witnesses that were named, and have been renamed since.
UPDATE run_portion SET sigla = all_sigla
WHERE names_witnesses AND collections = '[]' AND jsonb_array_length(sigla) < 2;

ALTER TABLE run_portion ADD extent jsonb, ADD portion jsonb;
UPDATE run_portion SET extent = jsonb_build_object('divisions', divisions, 'ranges', '[]'::jsonb);
UPDATE run_portion SET portion = jsonb_build_object(
    'work_id', work_id, 'collections', collections, 'sigla', sigla, 'extent', extent);

UPDATE store.run r SET
    portions = coalesce((SELECT jsonb_agg(portion) FROM run_portion WHERE run_id = r.id), '[]'),
    scope = coalesce((SELECT jsonb_object_agg(key, CASE WHEN value <> 'null' THEN to_jsonb(ARRAY(
                          SELECT id FROM store.passage
                          WHERE witness_id = key::int AND value ? division ORDER BY id)) END)
                      FROM jsonb_each(r.scope)), '{}'),
    ledger = CASE WHEN resolved IS NOT NULL THEN '{"reads_selection": true, "reads_results": false,
                  "general": [{"kind": "Unrecorded", "subject": "{}",
                               "seen": "", "voids": false}]}'::jsonb END;

-- Rows about a text that had changed were hidden, and nothing could bring them back.
DELETE FROM store.prediction x USING store.run r WHERE r.id = x.run_id AND (
    NOT EXISTS (SELECT FROM store.passage WHERE (id, revision) = (x.passage_id, x.revision))
    OR (r.unit = 'segment' AND NOT EXISTS (SELECT FROM store.segment WHERE id = x.unit_id)));
DELETE FROM store.word_pair x
WHERE NOT EXISTS (SELECT FROM store.passage WHERE (id, revision) = (x.passage_id, x.revision));
DELETE FROM store.word_pair x
WHERE NOT EXISTS (SELECT FROM store.passage WHERE (id, revision) = (x.passage_a, x.revision_a));
DELETE FROM store.parallel x WHERE NOT EXISTS (
    SELECT FROM store.segment s, store.passage a, store.passage b, store.passage c, store.passage d
    WHERE s.id = x.unit_id
      AND (a.id, a.revision) = (x.passage_id, x.revision)
      AND (b.id, b.revision) = (x.last_passage_id, x.last_revision)
      AND (c.id, c.revision) = (x.source_passage_id, x.source_revision)
      AND (d.id, d.revision) = (x.source_last_passage_id, x.source_last_revision));

-- A set for each unit that a run has answered, or has rows for.
CREATE TEMPORARY TABLE earlier_set ON COMMIT DROP AS
SELECT own.*, r.unit, r.analyzer, r.question, c.abstention
FROM (SELECT run_id, unit_id, false AS of_parallels FROM store.coverage
      UNION SELECT run_id, unit_id, false FROM store.prediction
      UNION SELECT run_id, unit_id, false FROM store.word_pair
      UNION SELECT run_id, unit_id, false FROM store.pair_class
      UNION SELECT run_id, unit_id, false FROM store.artifact
      UNION SELECT run_id, unit_id, false FROM store.embedding
      UNION SELECT run_id, unit_id, true FROM store.parallel) own
JOIN store.run r ON r.id = own.run_id
LEFT JOIN store.coverage c
       ON (c.run_id, c.unit_id) = (own.run_id, own.unit_id) AND NOT own.of_parallels;
ANALYZE earlier_set, run_portion;

-- The passages that each set cites.
CREATE TEMPORARY TABLE named_citation ON COMMIT DROP AS
SELECT DISTINCT x.run_id, x.unit_id,
       place ->> 'work' AS work, place ->> 'witness' AS witness, place ->> 'ref' AS ref
FROM store.prediction x
JOIN store.run r ON r.id = x.run_id AND r.analyzer IN ('restore', 'proofread'),
     jsonb_array_elements(x.details -> 'parallels') place
UNION
SELECT x.run_id, x.unit_id, 'Hebrew Bible',
       coalesce(r.parameters ->> 'bible', longest.siglum), x.label
FROM store.prediction x JOIN store.run r ON r.id = x.run_id AND r.analyzer = 'quotations',
     (SELECT siglum FROM store.witness w JOIN store.work ON work.id = work_id
      WHERE name = 'Hebrew Bible'
      ORDER BY words DESC, siglum LIMIT 1) longest
WHERE x.label <> '';
ANALYZE named_citation;

CREATE TEMPORARY TABLE cited ON COMMIT DROP AS
SELECT run_id, unit_id, of_parallels,
       array_remove(array_agg(DISTINCT passage_id), NULL) AS passages, min(fault) AS changed
FROM (SELECT named_citation.run_id, named_citation.unit_id, false AS of_parallels,
             p.id AS passage_id,
             CASE WHEN p.id IS NULL OR v.created_at > r.created_at
                  THEN 'a text that it cites has changed: '
                       || named_citation.witness || ', ' || named_citation.ref END AS fault
      FROM named_citation JOIN store.run r ON r.id = named_citation.run_id
      LEFT JOIN (store.passage p JOIN store.witness w ON w.id = p.witness_id
                 JOIN store.work ON work.id = w.work_id
                 JOIN store.revision v ON (v.passage_id, v.number) = (p.id, p.revision))
             ON (work.name, w.siglum, p.ref)
              = (named_citation.work, named_citation.witness, named_citation.ref)
      UNION ALL
      SELECT x.run_id, x.unit_id, false, p.id,
             CASE WHEN p.id IS NULL THEN 'its best source has changed' END
      FROM store.prediction x
      JOIN store.run r ON r.id = x.run_id AND r.analyzer = 'reuse' AND x.label <> ''
      LEFT JOIN store.passage p
             ON (p.id::text, p.revision::text)
              = (x.details ->> 'source_passage', x.details ->> 'source_revision')
      UNION ALL
      SELECT x.run_id, x.unit_id, true, p.id, NULL
      FROM store.parallel x,
           LATERAL (VALUES (x.passage_id, x.last_passage_id),
                           (x.source_passage_id, x.source_last_passage_id)) span(first, last)
      JOIN store.passage a ON a.id = span.first JOIN store.passage z ON z.id = span.last
      JOIN store.passage p ON p.source_id = a.source_id
                          AND p.ordinal BETWEEN a.ordinal AND z.ordinal) citation
GROUP BY 1, 2, 3;
ANALYZE cited;

-- The sets of lacunae and segments, and then those of witnesses and works.
INSERT INTO store.result_set (
    run_id, unit, unit_id, of_parallels, analyzer, question, purpose, asked_in, work_id,
    witness_id, passage_id, position, passages, cited, changed, abstention)
SELECT f.run_id, f.unit, f.unit_id, f.of_parallels, f.analyzer, f.question, '',
       f.run_id, w.work_id, w.id, p.id, u.position,
       CASE u.last_passage_id WHEN p.id THEN ARRAY[p.id] ELSE ARRAY(
           SELECT own.id FROM store.passage last
           JOIN store.passage own ON own.source_id = p.source_id
           WHERE last.id = u.last_passage_id AND own.ordinal BETWEEN p.ordinal AND last.ordinal)
       END,
       coalesce(c.passages, '{}'), c.changed, f.abstention
FROM earlier_set f
JOIN (SELECT 'lacuna' AS unit, id, passage_id, position, passage_id AS last_passage_id
      FROM store.lacuna
      UNION ALL SELECT 'segment', id, passage_id, position, last_passage_id FROM store.segment) u
  ON (u.unit, u.id) = (f.unit, f.unit_id)
JOIN store.passage p ON p.id = u.passage_id
JOIN store.witness w ON w.id = p.witness_id
LEFT JOIN cited c ON (c.run_id, c.unit_id, c.of_parallels) = (f.run_id, f.unit_id, f.of_parallels);

INSERT INTO store.result_set (
    run_id, unit, unit_id, of_parallels, analyzer, question, purpose, asked_in, work_id,
    witness_id, portion, scope, witness_ids, passages, cited, classifies, abstention)
SELECT f.run_id, f.unit, f.unit_id, f.of_parallels, f.analyzer, f.question, '',
       f.run_id, a.work_id, w.id,
       CASE WHEN w.id IS NULL THEN a.portion
            ELSE a.portion || '{"collections": [], "sigla": []}' END,
       coalesce((SELECT string_agg(part, ', ') FROM jsonb_array_elements_text(a.divisions) part),
                work.name)
       || CASE WHEN w.id IS NULL THEN coalesce((
              SELECT ' (' || string_agg(part, ', ') || ')'
              FROM jsonb_array_elements_text(a.collections || a.sigla) part), '')
          ELSE '' END,
       CASE WHEN w.id IS NULL THEN a.witness_ids END,
       ARRAY(SELECT id FROM store.passage
             WHERE witness_id = ANY (
                 CASE WHEN w.id IS NULL THEN a.witness_ids ELSE ARRAY[w.id] END)
             AND ordinal IS NOT NULL AND (a.divisions = '[]' OR a.divisions ? division)),
       '{}', EXISTS (SELECT FROM store.pair_class WHERE (run_id, unit_id) = (f.run_id, f.unit_id)),
       f.abstention
FROM earlier_set f
LEFT JOIN store.witness w ON f.unit = 'witness' AND w.id = f.unit_id
JOIN run_portion a
  ON a.run_id = f.run_id AND a.work_id = CASE f.unit WHEN 'work' THEN f.unit_id ELSE w.work_id END
JOIN store.work ON work.id = a.work_id;
ANALYZE store.result_set;

-- An artifact was hidden once a witness of its run had changed or gone.
-- Its set's other rows were not.
CREATE TEMPORARY TABLE hidden_artifact ON COMMIT DROP AS
SELECT s.id, s.run_id, s.unit_id,
       EXISTS (SELECT FROM store.word_pair WHERE (run_id, unit_id) = (s.run_id, s.unit_id))
       OR EXISTS (SELECT FROM store.prediction WHERE (run_id, unit_id) = (s.run_id, s.unit_id))
       AS has_other_rows
FROM store.result_set s JOIN store.run r ON r.id = s.run_id
WHERE EXISTS (SELECT FROM store.artifact WHERE (run_id, unit_id) = (s.run_id, s.unit_id))
  AND EXISTS (SELECT FROM jsonb_each_text(r.stamps) was
              LEFT JOIN store.witness now ON now.id = was.key::int
              WHERE now.stamp::text IS DISTINCT FROM was.value
                AND (now.work_id = s.work_id) IS NOT FALSE);
UPDATE store.result_set SET changed = 'a witness has changed or gone'
WHERE id IN (SELECT id FROM hidden_artifact WHERE NOT has_other_rows);
DELETE FROM store.artifact
WHERE (run_id, unit_id) IN (SELECT run_id, unit_id FROM hidden_artifact WHERE has_other_rows);

DELETE FROM store.prediction x
WHERE NOT EXISTS (SELECT FROM store.result_set WHERE (run_id, unit_id) = (x.run_id, x.unit_id));
DELETE FROM store.embedding x
WHERE NOT EXISTS (SELECT FROM store.result_set WHERE (run_id, unit_id) = (x.run_id, x.unit_id));
DELETE FROM store.artifact x
WHERE NOT EXISTS (SELECT FROM store.result_set WHERE (run_id, unit_id) = (x.run_id, x.unit_id));
DELETE FROM store.pair_class x
WHERE NOT EXISTS (SELECT FROM store.result_set WHERE (run_id, unit_id) = (x.run_id, x.unit_id));

INSERT INTO store.collation_set (run_id, unit_id, base_id, set_id, classes_run_id)
SELECT DISTINCT ON (x.run_id, x.unit_id) x.run_id, x.unit_id, p.witness_id, s.id,
       (SELECT max(run_id) FROM store.result_set
        WHERE portion IS NOT NULL AND work_id = x.unit_id AND classifies)
FROM (SELECT run_id, unit_id, min(passage_a) AS passage_a, count(DISTINCT siglum_b) AS others
      FROM store.word_pair GROUP BY run_id, unit_id, siglum_a) x
JOIN store.passage p ON p.id = x.passage_a
JOIN store.result_set s ON (s.run_id, s.unit_id) = (x.run_id, x.unit_id) AND NOT s.of_parallels
ORDER BY x.run_id, x.unit_id, x.others DESC;

-- A basis for each run's small units, and one for each work or witness.
CREATE TEMPORARY TABLE new_basis ON COMMIT DROP AS
SELECT nextval('store.basis_id_seq')::int AS id, own.*,
       r.analyzer, r.parameters, r.selection, r.created_at
FROM (SELECT DISTINCT run_id, of_parallels,
             CASE WHEN portion IS NULL THEN 0 ELSE unit_id END AS whole_id, portion,
             CASE WHEN portion IS NOT NULL THEN coalesce(witness_ids, ARRAY[witness_id])
             END AS witness_ids
      FROM store.result_set) own
JOIN store.run r ON r.id = own.run_id;
INSERT INTO store.basis (id, reads_selection) SELECT id, true FROM new_basis;
UPDATE store.result_set s SET basis_id = b.id FROM new_basis b
WHERE (b.run_id, b.of_parallels, b.whole_id)
    = (s.run_id, s.of_parallels, CASE WHEN s.portion IS NULL THEN 0 ELSE s.unit_id END);

-- Where `seen` is null, the upgrade ends by taking the ground as it is now.
CREATE TEMPORARY TABLE new_ground ON COMMIT DROP AS
SELECT id AS basis_id, 'Unrecorded' AS kind, '{}'::jsonb AS subject, '' AS seen, false AS voids
FROM new_basis
UNION ALL
SELECT id, 'Wording', jsonb_build_object('witness_id', witness_id, 'extent', portion -> 'extent'),
       NULL, true
FROM new_basis, unnest(witness_ids) witness_id
UNION ALL
SELECT id, 'Naming', jsonb_build_object('witness_id', witness_id), NULL, true
FROM new_basis, unnest(witness_ids) witness_id WHERE analyzer = 'stemma'
UNION ALL
SELECT id, 'StandingReviews',
       jsonb_build_object('portion', portion, 'topic', topic,
                          'also', to_jsonb(array_remove(ARRAY[parameters ->> 'base'], NULL))),
       NULL, true
FROM new_basis
JOIN (VALUES ('collate', 'alignment'), ('variants', 'alignment'), ('stemma', 'alignment'),
             ('stemma', 'variants')) heeds(analyzer, topic)
USING (analyzer)
UNION ALL
SELECT b.id, 'Texts',
       jsonb_build_object('only', 'evidence',
                          'selection', jsonb_build_object('collections', sources.names),
                          'outside', CASE WHEN sources.outside THEN b.selection END),
       CASE WHEN EXISTS (
           SELECT FROM store.revision v JOIN store.passage p ON p.id = v.passage_id
           JOIN store.witness w ON w.id = p.witness_id AND w.language IN ('he', 'arc')
           JOIN store.membership m ON m.witness_id = w.id
           JOIN store.collection c ON c.id = m.collection_id
           WHERE v.number = 1 AND v.created_at > b.created_at
             AND (sources.names = '[]' OR sources.names ? c.name)
             AND NOT (sources.outside
                      AND w.work_id IN (SELECT work_id FROM run_portion WHERE run_id = b.run_id))
       ) THEN 'before the sources grew' END, true
FROM new_basis b, LATERAL (
    SELECT to_jsonb(array_remove(
               regexp_split_to_array(trim(coalesce(parameters ->> 'sources', '')), '\s*,\s*'), ''))
           AS names,
           analyzer = 'lost' OR parameters -> 'outside' = 'true' AS outside) sources
WHERE analyzer IN ('reuse', 'lost') AND NOT of_parallels;

INSERT INTO store.ground (kind, subject, digest, if_changed)
SELECT DISTINCT kind, subject, 'migrated ' || md5(kind || subject::text), '' FROM new_ground;
INSERT INTO store.basis_ground (basis_id, ground_id, seen, voids)
SELECT r.basis_id, g.id, r.seen, r.voids FROM new_ground r
JOIN store.ground g ON g.digest = 'migrated ' || md5(r.kind || r.subject::text);

-- Changing the columns' type writes each table once, and builds its indexes anew,
-- where an update would double it.
CREATE FUNCTION pg_temp.set_of(int, bigint, boolean) RETURNS bigint LANGUAGE sql STABLE
RETURN (SELECT id FROM store.result_set WHERE (run_id, unit_id, of_parallels) = ($1, $2, $3));
CREATE FUNCTION pg_temp.basis_of(int, bigint, boolean) RETURNS int LANGUAGE sql STABLE
RETURN (SELECT basis_id FROM store.result_set
        WHERE (run_id, unit_id, of_parallels) = ($1, $2, $3) AND changed IS NULL);
ALTER TABLE store.prediction
    ALTER set_id TYPE bigint USING pg_temp.set_of(run_id, unit_id, false),
    ALTER set_id SET NOT NULL,
    ALTER basis_id TYPE int USING pg_temp.basis_of(run_id, unit_id, false);
ALTER TABLE store.parallel
    ALTER set_id TYPE bigint USING pg_temp.set_of(run_id, unit_id, true),
    ALTER set_id SET NOT NULL,
    ALTER basis_id TYPE int USING pg_temp.basis_of(run_id, unit_id, true);
DROP FUNCTION pg_temp.set_of, pg_temp.basis_of;

UPDATE store.result_set SET overlays = true WHERE portion IS NOT NULL AND changed IS NULL;

DROP TABLE store.coverage;
ANALYZE store.prediction, store.parallel, store.result_set, store.basis,
        store.collation_set, store.anchor, store.review;
