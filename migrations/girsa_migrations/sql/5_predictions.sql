-- The ranked proposals of every analyzer, plugins included.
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
       CASE r.unit WHEN 'segment' THEN x.unit_id END AS segment_id,  -- The segment, if that is the unit.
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

-- One row for each lost, partly lost or restored word, and for each gap.
CREATE OR REPLACE VIEW lacunae AS
SELECT p.work,  -- The work.
       p.witness,  -- The siglum.
       p.ref,  -- The reference of the passage.
       l.position,  -- The position of the word or gap.
       (SELECT text FROM store.word WHERE (passage_id, position) = (l.passage_id, l.position)
       ) AS text,  -- The word as the edition has it.
       l.surviving,  -- Its ink. ◦ is one unread letter, ? one or more lost letters, and … a gap.
       l.extent,  -- The size of a gap in letters, where the source estimates it.
       l.proposal AS editor,  -- The word as the editor restores it.
       c.abstention,  -- Why `restore` has no good candidate, if it has none.
       c.run_id,  -- The run of `restore` whose candidates are shown for it.
       p.id AS passage_id,  -- The passage.
       s.value AS accepted,  -- The reading that a reviewer accepted or gave.
       s.author AS accepted_by,  -- That reviewer.
       c.state AS result_state,  -- current or improvable: see the view result_sets.
       c.id AS set_id  -- Its result set.
FROM store.lacuna l
LEFT JOIN store.standing s
       ON (s.passage_id, s.position, s.topic) = (l.passage_id, l.position, 'restore') AND s.verdict <> 'rejected'
JOIN store.place p ON p.id = l.passage_id
LEFT JOIN store.set_state c
       ON (c.analyzer, c.unit_id) = ('restore', l.id) AND c.state NOT IN ('void', 'superseded') AND NOT c.hidden;

-- Ranked candidates for each lacuna, beside the editor's restoration.
CREATE OR REPLACE VIEW restorations AS
SELECT x.work,  -- The work.
       x.witness,  -- The siglum.
       x.ref,  -- The reference of the passage.
       x.position,  -- The position of the damaged word.
       x.rank,  -- 1 for the likeliest candidate.
       x.label AS candidate,  -- The whole word proposed, or the words for a gap.
       x.score AS probability,  -- Of this word, however spelled with medial vav and yod. What the candidates leave of 1 is for other words.
       x.evidence,  -- The parallels and the model behind it.
       l.surviving,  -- The word's ink. ◦ is one unread letter, ? one or more lost letters, and … a gap.
       l.proposal AS editor,  -- The word as the editor restores it. The analyzer does not see this.
       x.details,  -- The evidence as data.
       x.passage_id,  -- The passage.
       x.run_id,  -- The run.
       s.verdict,  -- accepted, rejected, or corrected if a reviewer gave it before it was proposed.
       s.author AS reviewer,  -- Whose verdict that is.
       x.result_state,  -- current or improvable: see the view result_sets.
       x.set_id  -- Its result set.
FROM predictions x
LEFT JOIN store.lacuna l ON l.passage_id = x.passage_id AND l.position = x.position
LEFT JOIN store.standing s ON (s.passage_id, s.position, s.topic, s.value) = (x.passage_id, x.position, 'restore', x.label)
WHERE x.analyzer = 'restore';

-- Intact words for which a look-alike is far likelier.
CREATE OR REPLACE VIEW doubtful_readings AS
SELECT work,  -- The work.
       witness,  -- The siglum.
       ref,  -- The reference of the passage.
       position,  -- The position of the word.
       details ->> 'written' AS written,  -- The word as transcribed.
       label AS suggestion,  -- The look-alike.
       score AS probability,  -- That the look-alike is what the page has, given the expected rate of errors.
       evidence,  -- What speaks for it.
       passage_id,  -- The passage.
       run_id,  -- The run.
       result_state,  -- current or improvable: see the view result_sets.
       set_id  -- Its result set.
FROM predictions WHERE run_id = ANY (ARRAY(SELECT id FROM store.run WHERE analyzer = 'proofread'));
