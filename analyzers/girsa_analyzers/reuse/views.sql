-- Spans that a text shares with another place. Texts are ink only, unpointed.
-- rows: parallel
-- order: segment_id, position, source_passage_id, source_position
CREATE OR REPLACE VIEW parallels AS
SELECT ak.name AS work,  -- The work that was run.
       aw.siglum AS witness,  -- Its siglum.
       a.ref,  -- The passage in which the span begins.
       x.text,  -- The span.
       bk.name AS source_work,
           -- The work in which it was found. Which of the two borrowed is not judged.
       bw.siglum AS source_witness,  -- That work's witness.
       b.ref AS source_ref,  -- The passage in which it begins there.
       x.source_text,  -- The span there.
       x.score,  -- How surprising the shared words are, in nats: about 6 for each.
       x.kind,
           -- parallel, scripture (both quote a verse), formula, or copy (the same place in the same
           -- work).
       x.position,  -- The position of the first word.
       a_end.ref AS last_ref,  -- The passage in which it ends.
       x.last_position,  -- The position of the last word.
       x.source_position,  -- The position of the first word in the source.
       b_end.ref AS source_last_ref,  -- The passage in which it ends there.
       x.source_last_position,  -- The position of the last word there.
       x.matched,
           -- Pairs of matched words, each counted from 1 in text and in source_text. Empty if
           -- matched by letters.
       x.unit_id AS segment_id,  -- The segment in which it begins.
       x.run_id,  -- The run.
       x.passage_id,  -- The passage in which it begins.
       x.source_passage_id,  -- The one in which it begins there.
       s.state AS result_state,  -- current or improvable: see the view result_sets.
       x.set_id  -- Its result set.
FROM store.parallel x
JOIN store.passage a ON a.id = x.passage_id
JOIN store.witness aw ON aw.id = a.witness_id
JOIN store.work ak ON ak.id = aw.work_id
JOIN store.passage b ON b.id = x.source_passage_id
JOIN store.witness bw ON bw.id = b.witness_id
JOIN store.work bk ON bk.id = bw.work_id
/* The planner reorders only the first eight tables, so those by which users choose come first. */
JOIN store.passage a_end ON a_end.id = x.last_passage_id
JOIN store.passage b_end ON b_end.id = x.source_last_passage_id
JOIN store.basis s ON s.id = x.basis_id AND s.state <> 'void';

-- How much of each segment is found elsewhere.
-- order: segment_id
CREATE OR REPLACE VIEW reuse_scores AS
SELECT work,  -- The work.
       witness,  -- The siglum.
       ref,  -- The passage in which the segment begins.
       segment_id,  -- The segment.
       score AS trigram_share,
           -- The share of its word trigrams in its best source, each word within two edits.
       nullif(label, '') AS best_source,  -- That source.
       (details ->> 'own_words')::int AS own_words,
           -- Its words that are neither scripture nor formula.
       (details ->> 'in_parallels')::int AS in_parallels,
           -- How many of those a parallel in another work matches.
       run_id,  -- The run.
       result_state,  -- current or improvable: see the view result_sets.
       set_id  -- Its result set.
FROM predictions
WHERE analyzer = 'reuse';
