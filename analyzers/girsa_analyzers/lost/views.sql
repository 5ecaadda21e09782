-- Passages in the style of a class that have no parallel in the sources searched.
-- order: passage_id, position, style_class
CREATE OR REPLACE VIEW lost_candidates AS
SELECT work,  -- The anthology.
       witness,  -- The siglum.
       ref,  -- The passage.
       details ->> 'text' AS text,  -- The words of the candidate, which may be part of the passage.
       label AS style_class,  -- The class.
       score AS probability,  -- Of that class, by style.
       (details ->> 'reuse_share')::float AS reuse_share,
           -- The share of its words, scripture and formulae aside, that other works have.
       position,  -- The position of its first word.
       (details ->> 'words')::int AS words,  -- Its length.
       evidence AS reasons,  -- The phrases that speak for the class.
       details ->> 'nearest' AS nearest_parallel,
           -- The place that shares most with it, if any does.
       details -> 'sources' AS sources,
           -- The collections that were searched. It is lost only from these.
       run_id,  -- The run.
       passage_id,  -- The passage.
       verdict_on('lost', label, passage_id, position, (details ->> 'words')::int
       ) AS verdict,  -- accepted or rejected, once it or a part that it grew from is reviewed.
       result_state,  -- current or improvable: see the view result_sets.
       set_id  -- Its result set.
FROM predictions x
WHERE run_id = ANY (ARRAY(SELECT id FROM store.run WHERE analyzer = 'lost'));
