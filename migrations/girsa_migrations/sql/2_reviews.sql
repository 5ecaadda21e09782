/* Whether two stretches of one passage share at least half of the shorter. */
CREATE OR REPLACE FUNCTION mostly_overlap(start_a int, length_a int, start_b int, length_b int)
RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 2 * (least(start_a + length_a, start_b + length_b) - greatest(start_a, start_b))
    >= least(length_a, length_b);

/* The same in the running text. */
CREATE OR REPLACE FUNCTION same_stretch(
    passage_a int, start_a int, length_a int, passage_b int, start_b int, length_b int)
RETURNS boolean LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
    SELECT mostly_overlap(
        start_a,
        length_a,
        /* Where the second begins, counted from the first word of the first one's passage. */
        start_b + sign(b.ordinal - a.ordinal)::int * (
            SELECT coalesce(sum(word_count), 0)::int
            FROM store.passage
            WHERE source_id = a.source_id
              AND ordinal >= least(a.ordinal, b.ordinal)
              AND ordinal < greatest(a.ordinal, b.ordinal)),
        length_b)
    FROM store.passage a, store.passage b
    WHERE (a.id, b.id) = (passage_a, passage_b) AND a.source_id = b.source_id
$$;

/* For each passage, itself and those that a segment could share with it. Only short passages are
   packed together. */
CREATE OR REPLACE VIEW store.near_passage AS
SELECT p.id AS passage_id, near.id AS near_id
FROM store.passage p
JOIN store.passage near
  ON near.source_id = p.source_id
 AND near.ordinal BETWEEN p.ordinal - CASE WHEN p.word_count < 50 THEN 25 ELSE 0 END
                      AND p.ordinal + CASE WHEN p.word_count < 50 THEN 25 ELSE 0 END;

/* Each review, where its words are now. */
CREATE OR REPLACE VIEW store.decision AS
SELECT r.id, r.topic, r.verdict, r.value, r.quoted, r.counterpart, r.author, r.note, r.created_at,
       r.withdrawn_by, r.withdrawn_at, r.superseded_by, r.stands,
       r.anchor_id, r.counterpart_anchor_id,
       a.work_id, a.witness_id, a.passage_id, a.position, a.length, a.sigla, a.ref,
       c.passage_id AS counterpart_passage_id, c.position AS counterpart_position,
       NOT a.holds OR c.holds IS FALSE AS outdated,
       r.subject, r.decision
FROM store.review r
JOIN store.anchor a ON a.id = r.anchor_id
LEFT JOIN store.anchor c ON c.id = r.counterpart_anchor_id;

/* Whether a later review of the same topic is about the same thing as an earlier one.
   girsa.corpus.reviews.topics.Subject explains the four cases. */
CREATE OR REPLACE FUNCTION store.is_same_subject(later store.decision, earlier store.decision)
RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT CASE earlier.subject
        WHEN 'word' THEN (later.passage_id, later.position) = (earlier.passage_id, earlier.position)
        WHEN 'reading' THEN
            (later.passage_id, later.position) = (earlier.passage_id, earlier.position)
            AND (later.value = earlier.value OR 'rejected' NOT IN (later.verdict, earlier.verdict))
        WHEN 'pair' THEN
            (later.passage_id, later.position, later.quoted, later.counterpart)
            = (earlier.passage_id, earlier.position, earlier.quoted, earlier.counterpart)
            OR (later.passage_id, later.position,
                later.counterpart_passage_id, later.counterpart_position)
            = (earlier.counterpart_passage_id, earlier.counterpart_position,
               earlier.passage_id, earlier.position)
        WHEN 'span' THEN
            later.value = earlier.value
            AND same_stretch(later.passage_id, later.position, later.length,
                             earlier.passage_id, earlier.position, earlier.length)
    END
$$;

/* The one rule for which review counts: of those on one thing that have their words and are not
   withdrawn, the latest. It is applied whenever reviews or texts change. */
CREATE OR REPLACE FUNCTION store.rejudge(work_ids int[]) RETURNS void LANGUAGE sql AS $$
    WITH judged AS MATERIALIZED (
        SELECT r.id,
               NOT r.outdated AND r.withdrawn_at IS NULL AS counts,
               (SELECT min(later.id) FROM store.decision later
                WHERE NOT r.outdated AND r.withdrawn_at IS NULL
                  AND NOT later.outdated AND later.withdrawn_at IS NULL
                  AND later.passage_id = ANY (CASE r.subject
                      WHEN 'span' THEN ARRAY(SELECT near_id FROM store.near_passage
                                             WHERE passage_id = r.passage_id)
                      ELSE ARRAY[r.passage_id, r.counterpart_passage_id] END)
                  AND later.topic = r.topic
                  AND later.id > r.id
                  AND store.is_same_subject(later, r)) AS later_id
        FROM store.decision r
        WHERE r.work_id = ANY (work_ids))
    UPDATE store.review
    SET (superseded_by, stands) = (later_id, counts AND later_id IS NULL)
    FROM judged
    WHERE review.id = judged.id
      AND (superseded_by, stands) IS DISTINCT FROM (later_id, counts AND later_id IS NULL)
$$;

/* The reviews of a proposal that a span of words has some label, also those made when it began or
   ended a little elsewhere. */
CREATE OR REPLACE FUNCTION store.span_reviews(
    topic text, label text, passage_id int, "position" int, words int)
RETURNS SETOF store.decision LANGUAGE sql STABLE AS $$
    SELECT * FROM store.decision r
    WHERE (r.topic, r.value) = ($1, $2) AND NOT r.outdated
      AND r.passage_id = ANY (ARRAY(
          SELECT near_id FROM store.near_passage n WHERE n.passage_id = $3))
      AND same_stretch(r.passage_id, r.position, r.length, $3, $4, $5)
$$;

/* accepted or rejected, if the standing reviews of such a proposal agree. Otherwise null. */
CREATE OR REPLACE FUNCTION verdict_on(
    topic text, label text, passage_id int, "position" int, words int)
RETURNS text LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    RETURN (SELECT min(r.verdict)
            FROM store.span_reviews($1, $2, $3, $4, $5) r
            WHERE r.stands
            HAVING count(DISTINCT r.verdict) = 1);
END $$;

/* The reviews that count. */
CREATE OR REPLACE VIEW store.standing AS SELECT * FROM store.decision WHERE stands;

-- Scholars' decisions. Each follows its words through corrections and imports, and outlives their
-- removal.
-- order: review_id
CREATE OR REPLACE VIEW reviews AS
SELECT work.name AS work,  -- The work.
       coalesce(w.siglum, r.sigla[1]) AS witness,  -- The siglum.
       coalesce(p.ref, r.ref) AS ref,  -- The reference of the passage.
       r.position,
           -- The first word concerned: where it is now or, if the review is outdated, where it last
           -- stood.
       r.position + r.length - 1 AS last_position,  -- The last word concerned.
       r.quoted,  -- Those words as they then stood.
       r.topic,  -- What was judged. Each analyzer has its own topics.
       r.verdict,  -- accepted, rejected, or corrected if the value is the author's own.
       r.value,  -- The reading or category that was judged or given.
       r.author,  -- Who decided.
       r.note,  -- Their note.
       r.created_at,  -- When.
       r.outdated,
           -- Whether its own words, or their counterpart, have changed or gone. It stands again if
           -- they return.
       r.counterpart,  -- For a review of two words, the other one.
       r.passage_id,  -- The passage, or null while its witness is removed.
       r.id AS review_id,  -- Counts up. Of two decisions on one thing, the later stands.
       r.counterpart_passage_id,  -- The passage of that other word.
       r.counterpart_position,  -- That word's position.
       CASE WHEN r.withdrawn_at IS NOT NULL THEN 'withdrawn'
            WHEN r.outdated THEN 'outdated'
            WHEN r.superseded_by IS NOT NULL THEN 'superseded'
            ELSE 'standing'
       END AS state,
           -- standing, superseded, outdated or withdrawn. Only a standing review has any effect.
       r.superseded_by,  -- The later review that took its place.
       r.withdrawn_by,  -- Who withdrew it.
       r.withdrawn_at,  -- When they did.
       r.decision  -- What the author did, in words.
FROM store.decision r
JOIN store.work ON work.id = r.work_id
LEFT JOIN store.witness w ON w.id = r.witness_id
LEFT JOIN store.passage p ON p.id = r.passage_id;
