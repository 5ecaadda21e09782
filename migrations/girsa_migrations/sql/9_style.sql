-- How like each class every segment is. A segment that is unlike all of them has one row, with no class.
CREATE OR REPLACE VIEW style_scores AS
SELECT x.work,  -- The work.
       x.witness,  -- The siglum.
       x.ref,  -- The passage in which the segment begins.
       x.segment_id,  -- The segment.
       (SELECT text FROM segments s WHERE s.segment_id = x.segment_id) AS text,  -- Its ink.
       nullif(x.label, '') AS style_class,  -- The class, or null for a segment that is unlike every class.
       x.rank,  -- 1 for the likeliest class.
       CASE WHEN x.label <> '' THEN x.score END AS probability,  -- Given that it is of one of the classes, each as likely beforehand.
       x.evidence,  -- For the likeliest class, the phrases that speak most for it.
       x.run_id,  -- The run.
       x.result_state,  -- current or improvable: see the view result_sets.
       x.set_id  -- Its result set.
FROM predictions x WHERE analyzer = 'style';

-- Passages in the style of a class that have no parallel in the sources searched.
CREATE OR REPLACE VIEW lost_candidates AS
SELECT work,  -- The anthology.
       witness,  -- The siglum.
       ref,  -- The passage.
       details ->> 'text' AS text,  -- The words of the candidate, which may be part of the passage.
       label AS style_class,  -- The class.
       score AS probability,  -- Of that class, by style.
       (details ->> 'reuse_share')::float AS reuse_share,  -- The share of its words, scripture and formulae aside, that other works have.
       position,  -- The position of its first word.
       (details ->> 'words')::int AS words,  -- Its length.
       evidence AS reasons,  -- The phrases that speak for the class.
       details ->> 'nearest' AS nearest_parallel,  -- The place that shares most with it, if any does.
       details -> 'sources' AS sources,  -- The collections that were searched. It is lost only from these.
       run_id,  -- The run.
       passage_id,  -- The passage.
       (SELECT min(verdict) FROM store.standing s WHERE (s.topic, s.value) = ('lost', x.label)
            AND s.passage_id = ANY (ARRAY(SELECT near_id FROM store.near_passage WHERE passage_id = x.passage_id))
            AND same_stretch(s.passage_id, s.position, s.length, x.passage_id, x.position, (details ->> 'words')::int)
        HAVING count(DISTINCT verdict) = 1) AS verdict,  -- accepted or rejected, once it or a part that it grew from is reviewed.
       result_state,  -- current or improvable: see the view result_sets.
       set_id  -- Its result set.
FROM predictions x WHERE run_id = ANY (ARRAY(SELECT id FROM store.run WHERE analyzer = 'lost'));
