-- The analysis that `morphology` gives each word. It does not look at the context.
-- order: set_id, ref, position
CREATE OR REPLACE VIEW morphology AS
SELECT work,  -- The work.
       witness,  -- The siglum.
       ref,  -- The reference of the passage.
       position,  -- The position of the word.
       details ->> 'word' AS word,  -- The word, unpointed.
       details ->> 'prefixes' AS prefixes,  -- Its prefixed particles.
       label AS lemma,
           -- Its headword or, for a word unlike any annotated one, its guessed consonants.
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
FROM predictions
WHERE analyzer = 'morphology';
