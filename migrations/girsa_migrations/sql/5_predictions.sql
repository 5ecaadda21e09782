-- The ranked proposals of every analyzer, plugins included.
-- rows: prediction
-- order: run_id, passage_id, position, rank
CREATE OR REPLACE VIEW predictions AS
SELECT r.analyzer,  -- The analyzer's name.
       p.work,  -- The work.
       p.witness,  -- The siglum.
       p.ref,  -- The reference of the passage.
       x.position,  -- The word concerned, or the first word of the unit.
       x.rank,  -- 1 for the highest score at this place.
       x.label,  -- What is proposed.
       x.score,  -- The analyzer's score.
       x.evidence,  -- The grounds for it, in words.
       x.details,  -- The same as data, if the analyzer gives any.
       r.question,  -- The parameters by which results are kept side by side.
       CASE r.unit WHEN 'segment' THEN x.unit_id END AS segment_id,
           -- The segment, if that is the unit.
       x.revision,  -- The revision of the passage.
       p.id AS passage_id,  -- The passage.
       x.run_id,  -- The run.
       s.state AS result_state,  -- current or improvable: see the view result_sets.
       x.set_id  -- Its result set.
FROM store.prediction x
JOIN store.run r ON r.id = x.run_id
JOIN store.place p ON p.id = x.passage_id
JOIN store.basis s ON s.id = x.basis_id AND s.state <> 'void'
WHERE NOT x.overlaid;

-- Results about a whole work or witness, of any analyzer.
-- rows: artifact
-- order: set_id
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
