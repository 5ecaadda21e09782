/* At most one stands for each of these. Saying so lets the planner leave the join out where it is
   not needed. */
CREATE OR REPLACE VIEW store.pair_review AS
SELECT DISTINCT ON (passage_id, position, quoted, counterpart)
       passage_id, position, quoted, counterpart, value, author, id
FROM store.standing
WHERE topic = 'variants';

-- Aligned words of two witnesses. A word whose counterpart is lost or was never copied has no row.
-- analyzers: collate, variants
-- rows: pair_class
-- order: set_id, witness_a, witness_b, number
-- filters: witness=witness_b, ref=ref_b
CREATE OR REPLACE VIEW word_pairs AS
SELECT s.work,  -- The work.
       x.siglum_a AS witness_a,
           -- The base witness. With hands apart, * marks the uncorrected text and ᶜ later hands'.
       a.ref AS ref_a,  -- The reference in the base.
       x.position_a,  -- The position there, or null if the base lacks the word.
       x.word_a,  -- Its reading, unpointed: several words where one word stands for them, or null.
       x.siglum_b AS witness_b,  -- The other witness.
       b.ref AS ref_b,  -- The reference in it.
       x.position AS position_b,  -- The position there, or null if it lacks the word.
       x.word AS word_b,  -- Its reading, or null.
       CASE x.alignment WHEN 'different' THEN coalesce(decided.value, c.category)
                        WHEN 'damaged' THEN 'unclassifiable'
                        ELSE x.alignment
       END AS category,
           -- same, plus_minus, inversion, morphological, lexical, unclassifiable or, outside the
           -- Hebrew script, substitution. Null for differing words until `variants` has run.
       CASE WHEN coalesce(decided.value, c.category) = c.category THEN c.subcategory
       END AS subcategory,  -- The kind of morphological or lexical difference, where it is clear.
       CASE WHEN x.alignment <> 'different' OR decided.value IS NOT NULL THEN 1 ELSE c.probability
       END AS probability,  -- Of the category. It is 1 where a rule or a review decides.
       CASE x.alignment WHEN 'same' THEN 'the same letters'
                        WHEN 'plus_minus' THEN 'one witness has no word here, between legible ones'
                        WHEN 'inversion' THEN 'both have the word, in another order'
                        WHEN 'damaged' THEN 'a word is damaged or restored'
                        ELSE coalesce('reviewed by ' || decided.author, c.reason)
       END AS reason,  -- Why it has that category.
       x.alignment,  -- What `collate` found: same, different, plus_minus, inversion or damaged.
       x.number,  -- The order of the pair among those of the two witnesses.
       x.passage_id,  -- The passage of witness_b.
       x.revision,  -- Its revision.
       x.run_id,  -- The run of `collate`.
       c.run_id AS variants_run_id,  -- The run of `variants`.
       x.passage_a AS passage_id_a,  -- The passage of witness_a.
       CASE s.classes_state WHEN 'improvable' THEN s.classes_state ELSE s.state
       END AS result_state,  -- current or improvable: see the view result_sets.
       s.set_id,  -- Its result set.
       (SELECT analyzer FROM store.run WHERE id = c.run_id
       ) AS classifier  -- The analyzer that classed it: of several, the one last asked for.
FROM store.word_pair x
JOIN store.collation_set s
  ON (s.run_id, s.unit_id) = (x.run_id, x.unit_id)
 AND s.state IN ('current', 'improvable')
 AND NOT x.overlaid
LEFT JOIN store.passage a ON a.id = x.passage_a
/* A key that is null for pairs that do not differ spares most rows the comparison of their
   words. */
LEFT JOIN store.pair_class c
       ON (c.run_id, c.unit_id, c.word_a, c.word_b) = (
          CASE WHEN x.alignment = 'different' AND s.classes_state IN ('current', 'improvable')
               THEN s.classes_run_id END,
          x.unit_id, x.word_a, x.word)
LEFT JOIN store.pair_review review
       ON (review.passage_id, review.position, review.quoted, review.counterpart)
        = (CASE x.alignment WHEN 'different' THEN x.passage_id END, x.position, x.word, x.word_a)
/* The same pair may have been reviewed with the other witness as the base. */
LEFT JOIN store.pair_review turned
       ON (turned.passage_id, turned.position, turned.quoted, turned.counterpart)
        = (CASE x.alignment WHEN 'different' THEN x.passage_a END, x.position_a, x.word_a, x.word)
LEFT JOIN store.passage b ON b.id = x.passage_id,
/* Of those two reviews, the later decides. */
LATERAL (
    SELECT CASE WHEN turned.id > coalesce(review.id, 0) THEN turned.value
                ELSE review.value END AS value,
           CASE WHEN turned.id > coalesce(review.id, 0) THEN turned.author
                ELSE review.author END AS author
) decided;

-- One row for each stored collation, with the classifier whose categories word_pairs shows for it.
-- order: set_id
CREATE OR REPLACE VIEW collations AS
SELECT c.work,  -- The work.
       s.scope,  -- The book or range, with the witnesses if they were chosen.
       base.siglum AS base,  -- The witness that the others are paired with.
       classes.analyzer AS classifier,
           -- The analyzer that classed its differing pairs, if any has.
       (SELECT parameters ->> 'model' FROM store.run WHERE id = c.classes_run_id
       ) AS classifier_model,  -- The model that the classifier was told to use, if any.
       c.run_id,  -- The run that collated it.
       c.classes_run_id AS classifier_run_id,  -- The run of the classifier.
       c.state AS result_state,  -- current, improvable, or void, and then it has no word pairs.
       c.classes_state AS classifier_state,  -- The same for its categories.
       c.set_id,  -- Its result set.
       classes.id AS classifier_set_id,  -- That of its categories.
       c.base_id,  -- The number of the base in the console's addresses.
       (SELECT id FROM store.place WHERE id = ANY (s.passages) AND witness_id = c.base_id
        ORDER BY sequence LIMIT 1) AS first_passage_id
           -- The passage of the base that it begins at.
FROM store.collation_set c
JOIN store.result_set s ON s.id = c.set_id AND s.basis_id IS NOT NULL AND NOT s.hidden
LEFT JOIN store.witness base ON base.id = c.base_id
LEFT JOIN store.result_set classes
       ON (classes.run_id, classes.unit_id, classes.of_parallels)
        = (c.classes_run_id, c.unit_id, false);
