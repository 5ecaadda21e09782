-- The passage of the original that each passage of a version translates.
-- order: passage_id
CREATE OR REPLACE VIEW version_links AS
SELECT work,  -- The work.
       witness,  -- The siglum of the version.
       ref,  -- The reference in the version's own numbering.
       label AS original_ref,  -- The reference in the witnesses of the original.
       score AS likeness,
           -- In nats, how far their words speak for it. Under 1, it rests on reference and order.
       passage_id,  -- The passage of the version.
       run_id,  -- The run.
       result_state,  -- current or improvable: see the view result_sets.
       set_id  -- Its result set.
FROM predictions
WHERE run_id = ANY (ARRAY(SELECT id FROM store.run WHERE analyzer = 'link-versions'));
