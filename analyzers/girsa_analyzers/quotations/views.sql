-- Words that quote a verse of the Bible. Where several verses have the words, each may have a row.
-- order: passage_id, position, verse
CREATE OR REPLACE VIEW quotations AS
SELECT work,  -- The work that quotes.
       witness,  -- The siglum.
       ref,  -- The passage in which the quotation begins.
       details ->> 'text' AS text,  -- Its words.
       nullif(label, '') AS verse,
           -- The verse, such as Gen 1:1. Null where only a tagger finds a quotation.
       score,
           -- From 0 to 1: how likely an edition would be to cite the verse here, or the tagger's
           -- probability.
       nullif(evidence, '') AS verse_text,  -- The words as the Bible has them.
       position,  -- The position of the first word.
       coalesce((SELECT ref FROM store.passage WHERE id = (details ->> 'last_passage')::int),
                details ->> 'last_ref') AS last_ref,  -- The passage in which it ends.
       (details ->> 'last_position')::int AS last_position,  -- The position of the last word.
       run_id,  -- The run.
       passage_id,  -- The passage in which it begins.
       result_state,  -- current or improvable: see the view result_sets.
       set_id  -- Its result set.
FROM predictions
WHERE analyzer = 'quotations';
