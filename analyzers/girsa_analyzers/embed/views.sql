-- The vector of each segment under each model.
-- order: segment_id, model
CREATE OR REPLACE VIEW embeddings AS
SELECT p.work,  -- The work.
       p.witness,  -- The siglum.
       p.ref,  -- The passage in which the segment begins.
       x.unit_id AS segment_id,  -- The segment.
       x.model,  -- The model. Only vectors of one model can be compared.
       x.vector,  -- The vector, of length 1.
       x.run_id,  -- The run.
       (SELECT state FROM store.set_state
        WHERE (run_id, unit_id, of_parallels) = (x.run_id, x.unit_id, false)
       ) AS result_state,  -- current or improvable: see the view result_sets.
       (SELECT id FROM store.result_set
        WHERE (run_id, unit_id, of_parallels) = (x.run_id, x.unit_id, false)
       ) AS set_id  -- Its result set.
FROM store.embedding x
JOIN store.segment ON segment.id = x.unit_id
JOIN store.place p ON p.id = segment.passage_id;
