-- What each classifier says of two differing readings, side by side and before any review.
-- rows: pair_class
-- order: set_id, word_a, word_b
CREATE OR REPLACE VIEW pair_classes AS
SELECT s.analyzer,  -- The classifier: variants, or a plugin.
       work.name AS work,  -- The work.
       s.scope,  -- The book or range, with the witnesses if they were chosen.
       s.question,  -- The parameters by which results are kept side by side.
       c.word_a,  -- The reading of the base.
       c.word_b,  -- The reading of the other witness.
       c.category,  -- What kind of difference it is.
       c.subcategory,  -- The narrower kind, where it is clear.
       c.probability,  -- Of the category.
       c.reason,  -- Why it has that category.
       c.run_id,  -- The run.
       s.state AS result_state,  -- current or improvable: see the view result_sets.
       s.id AS set_id  -- Its result set.
FROM store.pair_class c
JOIN store.set_state s ON (s.run_id, s.unit_id, s.of_parallels) = (c.run_id, c.unit_id, false)
JOIN store.work ON work.id = s.work_id
WHERE s.state <> 'void' AND NOT s.hidden;
