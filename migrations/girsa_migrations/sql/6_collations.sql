/* At most one stands for each of these. Saying so lets the planner leave the join out where it is not needed. */
CREATE OR REPLACE VIEW store.pair_review AS
SELECT DISTINCT ON (passage_id, position, quoted, counterpart) passage_id, position, quoted, counterpart, value, author, id
FROM store.standing WHERE topic = 'variants';

-- Aligned words of two witnesses. A word whose counterpart is lost or was never copied has no row.
CREATE OR REPLACE VIEW word_pairs AS
SELECT s.work,  -- The work.
       x.siglum_a AS witness_a,  -- The base witness. With hands apart, * marks the uncorrected text and ᶜ later hands'.
       a.ref AS ref_a,  -- The reference in the base.
       x.position_a,  -- The position there, or null if the base lacks the word.
       x.word_a,  -- Its reading, unpointed: several words where one word stands for them, or null.
       x.siglum_b AS witness_b,  -- The other witness.
       b.ref AS ref_b,  -- The reference in it.
       x.position AS position_b,  -- The position there, or null if it lacks the word.
       x.word AS word_b,  -- Its reading, or null.
       CASE x.alignment WHEN 'different' THEN coalesce(decided.value, c.category)
                        WHEN 'damaged' THEN 'unclassifiable' ELSE x.alignment
       END AS category,  -- same, plus_minus, inversion, morphological, lexical or unclassifiable. Null for differing words until `variants` has run.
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
       s.set_id  -- Its result set.
FROM store.word_pair x
JOIN store.collation_set s
  ON (s.run_id, s.unit_id) = (x.run_id, x.unit_id) AND s.state IN ('current', 'improvable') AND NOT x.overlaid
LEFT JOIN store.passage a ON a.id = x.passage_a
/* A key that is null for pairs that do not differ spares most rows the comparison of their words. */
LEFT JOIN store.pair_class c
       ON (c.run_id, c.unit_id, c.word_a, c.word_b) = (
          CASE WHEN x.alignment = 'different' AND s.classes_state IN ('current', 'improvable') THEN s.classes_run_id END,
          x.unit_id, x.word_a, x.word)
LEFT JOIN store.pair_review review
       ON (review.passage_id, review.position, review.quoted, review.counterpart)
        = (CASE x.alignment WHEN 'different' THEN x.passage_id END, x.position, x.word, x.word_a)
LEFT JOIN store.pair_review turned
       ON (turned.passage_id, turned.position, turned.quoted, turned.counterpart)
        = (CASE x.alignment WHEN 'different' THEN x.passage_a END, x.position_a, x.word_a, x.word)
LEFT JOIN store.passage b ON b.id = x.passage_id,
LATERAL (SELECT CASE WHEN turned.id > coalesce(review.id, 0) THEN turned.value ELSE review.value END AS value,
                CASE WHEN turned.id > coalesce(review.id, 0) THEN turned.author ELSE review.author END AS author) decided;

-- The analysis that `morphology` gives each word. It does not look at the context.
CREATE OR REPLACE VIEW morphology AS
SELECT work,  -- The work.
       witness,  -- The siglum.
       ref,  -- The reference of the passage.
       position,  -- The position of the word.
       details ->> 'word' AS word,  -- The word, unpointed.
       details ->> 'prefixes' AS prefixes,  -- Its prefixed particles.
       label AS lemma,  -- Its headword or, for a word unlike any annotated one, its guessed consonants.
       details ->> 'pos' AS pos,  -- The part of speech.
       details ->> 'person' AS person,  -- 1, 2 or 3.
       details ->> 'gender' AS gender,  -- m, f or c.
       details ->> 'number' AS number,  -- s or p. The dual counts as plural.
       details ->> 'suffix' AS suffix,  -- The person, gender and number of a suffixed pronoun.
       score AS probability,  -- Of this analysis.
       evidence,  -- Whether the word was seen in an annotated witness, or guessed.
       run_id,  -- The run.
       result_state,  -- current or improvable: see the view result_sets.
       set_id  -- Its result set.
FROM predictions WHERE analyzer = 'morphology';

-- Results about a whole work or witness, of any analyzer.
CREATE OR REPLACE VIEW artifacts AS
SELECT r.analyzer,  -- The analyzer's name.
       work.name AS work,  -- The work.
       w.siglum AS witness,  -- The siglum, if the unit is a witness.
       r.question,  -- The parameters by which results are kept side by side.
       x.summary,  -- The result in words.
       x.content,  -- The result as data.
       x.run_id,  -- The run.
       s.scope,  -- The book or range, with the witnesses if they were chosen.
       s.state AS result_state,  -- current or improvable: see the view result_sets.
       s.id AS set_id  -- Its result set.
FROM store.artifact x
JOIN store.run r ON r.id = x.run_id
JOIN store.set_state s ON (s.run_id, s.unit_id, s.of_parallels) = (x.run_id, x.unit_id, false)
LEFT JOIN store.witness w ON r.unit = 'witness' AND w.id = x.unit_id
LEFT JOIN store.work ON work.id = s.work_id
WHERE s.state <> 'void' AND NOT s.hidden;

-- An unrooted similarity tree for each work, book or range and choice of witnesses. It is for an editor to root.
CREATE OR REPLACE VIEW stemmata AS
SELECT work,  -- The work.
       content ->> 'newick' AS newick,  -- The tree, with bootstrap percentages on its inner branches.
       content -> 'witnesses' AS witnesses,  -- The witnesses in it.
       content -> 'left_out' AS left_out,  -- Those that overlap too little with them.
       content -> 'distances' AS distances,  -- Weighted variants for each shared word, in the order of witnesses.
       content -> 'shared_words' AS shared_words,  -- How many legible words each two share.
       run_id,  -- The run.
       scope,  -- The book or range, with the witnesses if they were chosen.
       result_state,  -- current or improvable: see the view result_sets.
       set_id  -- Its result set.
FROM artifacts WHERE analyzer = 'stemma';
