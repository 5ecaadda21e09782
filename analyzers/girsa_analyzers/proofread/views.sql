-- Intact words for which a look-alike is far likelier.
-- order: passage_id, position
CREATE OR REPLACE VIEW doubtful_readings AS
SELECT work,  -- The work.
       witness,  -- The siglum.
       ref,  -- The reference of the passage.
       position,  -- The position of the word.
       details ->> 'written' AS written,  -- The word as transcribed.
       label AS suggestion,  -- The look-alike.
       score AS probability,
           -- That the look-alike is what the page has, given the expected rate of errors.
       evidence,  -- What speaks for it.
       passage_id,  -- The passage.
       run_id,  -- The run.
       result_state,  -- current or improvable: see the view result_sets.
       set_id  -- Its result set.
FROM predictions
WHERE run_id = ANY (ARRAY(SELECT id FROM store.run WHERE analyzer = 'proofread'));
