-- An unrooted similarity tree for each work, book or range and choice of witnesses. It is for an
-- editor to root.
-- order: work, set_id
CREATE OR REPLACE VIEW stemmata AS
SELECT work,  -- The work.
       content ->> 'newick' AS newick,
           -- The tree, with bootstrap percentages on its inner branches.
       content -> 'witnesses' AS witnesses,  -- The witnesses in it.
       content -> 'left_out' AS left_out,  -- Those that overlap too little with them.
       content -> 'distances' AS distances,
           -- Weighted variants for each shared word, in the order of witnesses.
       content -> 'shared_words' AS shared_words,  -- How many legible words each two share.
       run_id,  -- The run.
       scope,  -- The book or range, with the witnesses if they were chosen.
       result_state,  -- current or improvable: see the view result_sets.
       set_id  -- Its result set.
FROM artifacts
WHERE analyzer = 'stemma';
