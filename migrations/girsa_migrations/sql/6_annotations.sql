/* The runs of analyzers that declare `annotates`. Their predictions are annotations. */
CREATE OR REPLACE VIEW store.tagger_run AS
SELECT id, analyzer, question FROM store.run WHERE ledger ? 'annotates';

/* Where several sets annotate a word, that of the greatest precedence is read. The user's
   come before any that are kept aside for another analyzer, and then the one that was asked for
   last comes first. */
CREATE OR REPLACE VIEW store.annotation_set AS
SELECT id, analyzer, witness_id, witness_ids, portion, passages, basis_id, changed, state,
       ARRAY[(purpose = '')::int, asked_in, run_id] AS precedence
FROM store.set_state
WHERE run_id = ANY (ARRAY(SELECT id FROM store.tagger_run))
  AND basis_id IS NOT NULL AND NOT hidden AND NOT of_parallels;

/* Every tagger's analyses, with the precedence of their sets. */
CREATE OR REPLACE VIEW store.annotation AS
SELECT x.analyzer, x.work, x.witness, x.ref, x.position, x.rank,
       x.details ->> 'word' AS word,
       nullif(x.label, '') AS lemma,
       x.details - 'word' - 'language' AS morphology,
       x.details ->> 'language' AS language,
       x.score AS probability,
       x.evidence, x.question, x.revision, x.passage_id, x.run_id, x.result_state, x.set_id,
       s.basis_id, s.precedence
FROM predictions x
JOIN store.annotation_set s ON s.id = x.set_id
WHERE x.run_id = ANY (ARRAY(SELECT id FROM store.tagger_run));

-- The lemma, morphology and language that each tagger gives a word, plugins included.
-- rows: prediction
-- order: set_id, passage_id, position, rank
CREATE OR REPLACE VIEW annotations AS
SELECT x.analyzer,  -- The tagger's name.
       x.work,  -- The work.
       x.witness,  -- The siglum.
       x.ref,  -- The reference of the passage.
       x.position,  -- The position of the word.
       x.word,  -- Its ink, unpointed.
       x.lemma,  -- Its headword, if the tagger gives one.
       x.morphology,  -- Its features by name, such as morphology ->> 'pos'.
       x.language,  -- A BCP 47 code, if the tagger gives one.
       x.probability,  -- Of this analysis.
       x.evidence,  -- The grounds for it, in words.
       x.rank,  -- 1 for the tagger's likeliest analysis of this word.
       x.rank = 1 AND NOT EXISTS (
           SELECT FROM store.annotation other
           WHERE (other.passage_id, other.position) = (x.passage_id, x.position)
             AND other.precedence > x.precedence OFFSET 0
       ) AS preferred,  -- Whether analyzers read it: the likeliest of the tagger last asked for.
       x.question,  -- The parameters by which results are kept side by side.
       x.passage_id,  -- The passage.
       x.run_id,  -- The run.
       x.result_state,  -- current or improvable: see the view result_sets.
       x.set_id  -- Its result set.
FROM store.annotation x;
