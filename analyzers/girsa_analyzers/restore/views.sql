-- Ranked candidates for each lacuna, beside the editor's restoration.
-- order: passage_id, position, rank
CREATE OR REPLACE VIEW restorations AS
SELECT x.work,  -- The work.
       x.witness,  -- The siglum.
       x.ref,  -- The reference of the passage.
       x.position,  -- The position of the damaged word.
       x.rank,  -- 1 for the likeliest candidate.
       x.label AS candidate,  -- The whole word proposed, or the words for a gap.
       x.score AS probability,
           -- Of this word, however spelled with medial vav and yod. What the candidates leave of 1
           -- is for other words.
       x.evidence,  -- The parallels and the model behind it.
       l.surviving,
           -- The word's ink. ◦ is one unread letter, ? one or more lost letters, and … a gap.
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
LEFT JOIN store.standing s
       ON (s.passage_id, s.position, s.topic, s.value)
        = (x.passage_id, x.position, 'restore', x.label)
WHERE x.analyzer = 'restore';

-- One row for each lost, partly lost or restored word, and for each gap.
-- order: passage_id, position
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
       ON (s.passage_id, s.position, s.topic) = (l.passage_id, l.position, 'restore')
      AND s.verdict <> 'rejected'
JOIN store.place p ON p.id = l.passage_id
LEFT JOIN store.set_state c
       ON (c.analyzer, c.unit_id) = ('restore', l.id)
      AND c.state NOT IN ('void', 'superseded')
      AND NOT c.hidden;
