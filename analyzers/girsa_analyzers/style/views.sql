-- How like each class every segment is. A segment that is unlike all of them has one row, with no
-- class.
-- order: segment_id, rank
CREATE OR REPLACE VIEW style_scores AS
SELECT x.work,  -- The work.
       x.witness,  -- The siglum.
       x.ref,  -- The passage in which the segment begins.
       x.segment_id,  -- The segment.
       (SELECT text FROM segments s WHERE s.segment_id = x.segment_id) AS text,  -- Its ink.
       nullif(x.label, '') AS style_class,
           -- The class, or null for a segment that is unlike every class.
       x.rank,  -- 1 for the likeliest class.
       CASE WHEN x.label <> '' THEN x.score END AS probability,
           -- Given that it is of one of the classes, each as likely beforehand.
       x.evidence,  -- For the likeliest class, the phrases that speak most for it.
       x.run_id,  -- The run.
       x.result_state,  -- current or improvable: see the view result_sets.
       x.set_id  -- Its result set.
FROM predictions x
WHERE analyzer = 'style';
