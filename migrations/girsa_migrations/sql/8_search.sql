-- Search by words, and by the vectors of segments.
-- The functions read the tables with their owner's rights, since the read-only login may not.
-- A scope is null for everything, or has the ids of `whole` witnesses and of further `passages`.

-- One of a scope's lists, as an array.
CREATE OR REPLACE FUNCTION store.ids(list jsonb) RETURNS int[]
LANGUAGE sql IMMUTABLE
RETURN ARRAY(SELECT jsonb_array_elements_text(list)::int);

-- The scope of the witnesses that have this collection, work and siglum. A null matches any.
CREATE OR REPLACE FUNCTION store.scope_of(collection text, work text, witness text) RETURNS jsonb
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    witness_ids jsonb;
BEGIN
    IF num_nonnulls(collection, work, witness) = 0 THEN
        RETURN NULL;
    END IF;
    SELECT jsonb_agg(w.id) INTO witness_ids
    FROM store.witness w
    JOIN store.work k ON k.id = w.work_id
    JOIN store.membership m ON m.witness_id = w.id
    JOIN store.collection c ON c.id = m.collection_id
    WHERE c.name = coalesce(scope_of.collection, c.name)
      AND k.name = coalesce(scope_of.work, k.name)
      AND w.siglum = coalesce(scope_of.witness, w.siglum);
    IF witness_ids IS NULL THEN
        RAISE 'no witness has that collection, work and siglum; see the view witnesses';
    END IF;
    RETURN jsonb_build_object('whole', witness_ids, 'passages', '[]'::jsonb);
END $$;

-- The search keys that one word of a query stands for. Each call is planned afresh, since which
-- index serves a pattern depends on the pattern.
CREATE OR REPLACE FUNCTION store.keys_for(word text, mode text) RETURNS SETOF text
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    normalised text := normalise(word);
    half int := length(normalised) / 2;
BEGIN
    IF mode = 'regex' THEN
        -- An escape stays as it is, since \W means something else than \w.
        SELECT string_agg(
                   CASE WHEN starts_with(part[1], '\') THEN part[1] ELSE normalise(part[1]) END,
                   '' ORDER BY number)
        INTO normalised
        FROM regexp_matches(word, '\\[A-Za-z]|\\\\?|[^\\]+', 'g') WITH ORDINALITY AS m(part, number);
        RETURN QUERY SELECT key FROM store.term WHERE key ~ ('^(?:' || normalised || ')$');
    ELSIF mode = 'wildcard' OR word ~ '[*?]' THEN
        -- The wildcards * and ? become those of LIKE, whose own special characters are dropped.
        RETURN QUERY SELECT key FROM store.term WHERE key LIKE translate(normalised, '*?%_\', '%_');
    ELSIF mode = 'exact' THEN
        RETURN NEXT normalised;
    ELSE
        -- Every spelling that has the same skeleton.
        RETURN QUERY SELECT key FROM store.term WHERE loose = skeleton(levelled(normalised));
    END IF;

    IF mode = 'fuzzy' AND length(normalised) > 2 AND word !~ '[*?]' THEN
        RETURN QUERY
        SELECT key
        FROM store.term
        -- One letter changed, dropped or added leaves one half of the word as it was.
        WHERE (key LIKE left(normalised, half) || '%'
               OR key LIKE '%' || substr(normalised, half + 1))
          AND abs(length(key) - length(normalised)) <= 1
          -- A pattern for each of those three edits, after each number of kept letters.
          AND key LIKE ANY (ARRAY(
              SELECT left(normalised, kept) || inserted || substr(normalised, kept + 1 + dropped)
              FROM generate_series(0, length(normalised)) kept,
                   (VALUES ('_', 1), ('', 1), ('_', 0)) edit(inserted, dropped)));
    END IF;
END $$;

-- The passage before (step -1) or after (step 1) one, which may be in another file of its witness.
CREATE OR REPLACE FUNCTION store.neighbour(own store.passage, step int, OUT near store.passage)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    ordinal_in_witness int;
BEGIN
    SELECT * INTO near
    FROM store.passage
    WHERE source_id = own.source_id AND ordinal = own.ordinal + step;

    IF NOT FOUND THEN
        -- A file's start plus a passage's ordinal counts through all the files of a witness.
        SELECT start + own.ordinal + step INTO ordinal_in_witness
        FROM store.source
        WHERE id = own.source_id;

        SELECT p.* INTO near
        FROM store.source s
        JOIN store.passage p ON (p.source_id, p.ordinal) = (s.id, ordinal_in_witness - s.start)
        WHERE s.witness_id = own.witness_id;
    END IF;
END $$;

-- The words that a passage reads, with at least `reach` more on each side where the text runs on.
-- The four arrays have an element for each word. The passage's own go from `first` to `last`.
CREATE OR REPLACE FUNCTION store.surroundings(
    own store.passage,
    reach int,
    OUT keys text[],
    OUT texts text[],
    OUT states text[],
    OUT positions int[],
    OUT first int,
    OUT last int)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    passage_ids int[] := ARRAY[own.id];
    neighbour store.passage := own;
    words_taken int := 0;
BEGIN
    -- Go backwards, while each passage continues the one before it.
    WHILE neighbour.continues AND words_taken < reach LOOP
        neighbour := store.neighbour(neighbour, -1);
        passage_ids := neighbour.id || passage_ids;
        words_taken := words_taken + neighbour.word_count;
    END LOOP;

    -- Go forwards, with a few words to spare, since deleted and surplus ones are left out below.
    neighbour := own;
    words_taken := 0;
    WHILE words_taken < reach + 5 LOOP
        neighbour := store.neighbour(neighbour, 1);
        EXIT WHEN neighbour.continues IS NOT TRUE;
        passage_ids := passage_ids || neighbour.id;
        words_taken := words_taken + neighbour.word_count;
    END LOOP;

    SELECT string_to_array(fold_finals(string_agg(letters, ' ')), ' '),
           array_agg(shown),
           array_agg(state),
           array_agg(position),
           count(*) FILTER (WHERE passage_number < array_position(passage_ids, own.id)) + 1,
           count(*) FILTER (WHERE passage_number <= array_position(passage_ids, own.id))
    INTO keys, texts, states, positions, first, last
    FROM (
        SELECT passage_number, letters, coalesce(text, letters) AS shown, state, position
        FROM unnest(passage_ids) WITH ORDINALITY AS p(id, passage_number),
             -- OFFSET 0 makes the planner look the words up passage by passage.
             LATERAL (SELECT * FROM store.word
                      WHERE passage_id = p.id AND NOT deleted AND NOT surplus
                      OFFSET 0) w
        ORDER BY passage_number, position
    ) ordered;
END $$;

-- Up to `most` places where a word or phrase occurs, each with `context` words on either side.
-- The index on the passages' keys finds those that may have it, and each is then read word by word.
-- The loop over passages is a cursor, which cursor_tuple_fraction plans for all of its rows.
CREATE OR REPLACE FUNCTION find_in_scope(
    query text, mode text, evidence text, scope jsonb, most int, context int)
RETURNS TABLE (
    work text, witness text, ref text, "position" int,
    before text, match text, after text, state text)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = public, pg_temp
SET cursor_tuple_fraction = 1 AS $$
DECLARE
    -- A regular expression is split at spaces alone. Any other query loses its editorial brackets
    -- and whatever stands in braces, and is split at punctuation too.
    query_words text[] := ARRAY(
        SELECT word
        FROM regexp_split_to_table(
            CASE mode
                WHEN 'regex' THEN query
                ELSE regexp_replace(query, '\{+[^{}]*\}+|[][{}<>^]', '', 'g')
            END,
            CASE mode
                WHEN 'regex' THEN '\s+'
                ELSE '[-\s\u00a0,.:;!()׃׀|/…־–—«»·•'
                     '\u037e\u0387'  -- Greek
                     '\u0589\u10fb'  -- Armenian and Georgian
                     '\u060c\u061b\u061f\u06d4'  -- Arabic
                     '\u0700-\u070d'  -- Syriac
                     '\u0830-\u083e'  -- Samaritan
                     '\u0964\u0965'  -- the scripts of India
                     '\u1360-\u1368'  -- Ethiopic
                     '\u2cf9-\u2cff\u2e00-\u2e5d'  -- Coptic, and the points of papyri
                     '\U0001091f]+'  -- Phoenician
            END) word
        WHERE normalise(word) ~ CASE mode WHEN 'regex' THEN '.' ELSE '[[:alpha:]*?◦]' END);
    query_length int := cardinality(query_words);
    allowed_states text[] := CASE evidence
        WHEN 'ink' THEN '{extant,uncertain}'
        WHEN 'partial' THEN '{extant,uncertain,partial}'
        WHEN 'restored' THEN '{extant,uncertain,partial,restored}'
    END;
    -- For each word of the query, its keys as those of a JSON object, which ? looks up quickly.
    key_sets jsonb[];
    word_keys text[];
    conditions text := '';
    candidate store.passage;
    candidate_keys text[];
    nearby record;
    match_end int;
    match_states text[];
    hits int := 0;
BEGIN
    IF mode NOT IN ('words', 'exact', 'wildcard', 'regex', 'fuzzy') THEN
        RAISE 'the mode is words, exact, wildcard, regex or fuzzy';
    ELSIF allowed_states IS NULL THEN
        RAISE 'the evidence is ink, partial or restored';
    ELSIF query_length = 0 OR array_to_string(query_words, '') ~ '^[*◦]+$' THEN
        RAISE 'the query is too short to judge: it has no letter';
    ELSIF query_length > 50 THEN
        RAISE 'a query has at most 50 words; `girsa identify` takes a longer text';
    ELSIF most < 1 THEN
        RETURN;
    END IF;

    -- Find the keys of each word, and from them the conditions that a passage must meet.
    FOR n IN 1..query_length LOOP
        word_keys := ARRAY(SELECT DISTINCT store.keys_for(query_words[n], mode));
        IF cardinality(word_keys) = 0 THEN
            RETURN;
        END IF;
        key_sets[n] := jsonb_object(word_keys, word_keys);
        -- A passage's keys run three words into the next, so any match has its first four words
        -- among them. A word with thousands of keys is not worth asking the index about.
        IF n <= 4 AND cardinality(word_keys) <= 3000 THEN
            conditions := conditions
                || format(' AND string_to_array(keys, '' '') && %L::text[]', word_keys);
        END IF;
    END LOOP;
    IF scope IS NOT NULL THEN
        conditions := conditions || format(
            ' AND (witness_id = ANY (%L::int[]) OR id = ANY (%L::int[]))',
            store.ids(scope -> 'whole'),
            store.ids(scope -> 'passages'));
    END IF;

    FOR candidate IN
        EXECUTE 'SELECT * FROM store.passage WHERE ordinal IS NOT NULL' || conditions
    LOOP
        -- Reading a passage's words is costly, so first see that its keys have the first three
        -- words of the query in a row.
        candidate_keys := string_to_array(candidate.keys, ' ');
        CONTINUE WHEN NOT EXISTS (
            SELECT FROM unnest(candidate_keys) WITH ORDINALITY AS k(key, key_number)
            WHERE key_sets[1] ? key
              AND (query_length < 2 OR key_sets[2] ? candidate_keys[key_number + 1])
              AND (query_length < 3 OR key_sets[3] ? candidate_keys[key_number + 2]));

        -- A match begins in this passage, but may end in a later one.
        nearby := store.surroundings(candidate, context + query_length - 1);
        <<starts>>
        FOR match_start IN nearby.first..nearby.last LOOP
            FOR n IN 1..query_length LOOP
                CONTINUE starts WHEN (key_sets[n] ? nearby.keys[match_start + n - 1]) IS NOT TRUE;
            END LOOP;
            match_end := match_start + query_length - 1;
            match_states := nearby.states[match_start : match_end];
            CONTINUE WHEN NOT match_states <@ allowed_states;

            SELECT k.name, w.siglum INTO work, witness
            FROM store.witness w
            JOIN store.work k ON k.id = w.work_id
            WHERE w.id = candidate.witness_id;
            ref := candidate.ref;
            "position" := nearby.positions[match_start];
            before := array_to_string(
                nearby.texts[greatest(match_start - context, 1) : match_start - 1], ' ');
            match := array_to_string(nearby.texts[match_start : match_end], ' ');
            after := array_to_string(nearby.texts[match_end + 1 : match_end + context], ' ');
            state := CASE
                WHEN match_states <@ '{restored}' THEN 'restored'
                WHEN match_states && '{restored,partial}' THEN 'partial'
                WHEN 'uncertain' = ANY (match_states) THEN 'uncertain'
                ELSE 'extant'
            END;
            RETURN NEXT;

            hits := hits + 1;
            IF hits >= most THEN
                RETURN;
            END IF;
        END LOOP;
    END LOOP;
END $$;

-- The places where a word or phrase occurs, each with the words before and after it.
CREATE OR REPLACE FUNCTION concordance(
    query text,
    mode text DEFAULT 'words',
    evidence text DEFAULT 'partial',
    collection text DEFAULT NULL,
    work text DEFAULT NULL,
    witness text DEFAULT NULL,
    most int DEFAULT NULL,
    context int DEFAULT 5)
RETURNS TABLE (
    work text, witness text, ref text, "position" int,
    before text, match text, after text, state text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
    SELECT *
    FROM find_in_scope(
        query, mode, evidence, store.scope_of(collection, work, witness), most, context)
$$;

-- The same places, without the words around them.
CREATE OR REPLACE FUNCTION search(
    query text,
    mode text DEFAULT 'words',
    evidence text DEFAULT 'partial',
    collection text DEFAULT NULL,
    work text DEFAULT NULL,
    witness text DEFAULT NULL,
    most int DEFAULT NULL)
RETURNS TABLE (work text, witness text, ref text, "position" int, match text, state text)
LANGUAGE sql STABLE SET search_path = public, pg_temp AS $$
    SELECT c.work, c.witness, c.ref, c.position, c.match, c.state
    FROM concordance(query, mode, evidence, collection, work, witness, most, context => 0) c
$$;

-- The `most` segments of a scope whose vectors under a model are nearest to the target.
-- The query is built as text, since an index serves it only if it names the model and the number
-- of dimensions outright. In it, $1 is the target, $2 the ids of the files and $3 the limit.
CREATE OR REPLACE FUNCTION nearest_in_scope(target halfvec, model text, scope jsonb, most int)
RETURNS TABLE (work text, witness text, ref text, text text, similarity real, segment_id bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    witness_ids int[] := store.ids(scope -> 'whole');
    passage_ids int[] := store.ids(scope -> 'passages');
    source_ids int[];
    conditions text := '';
    -- The operator <#> gives the inner product, negated.
    distance text := format('e.vector::halfvec(%1$s) <#> $1::halfvec(%1$s)', vector_dims(target));
BEGIN
    -- A scope discards some of what the index's graph finds, so the search goes on, and is wider.
    PERFORM set_config('hnsw.iterative_scan', 'relaxed_order', true),
            set_config('hnsw.ef_search', CASE WHEN scope IS NULL THEN '200' ELSE '600' END, true);

    IF scope IS NOT NULL THEN
        source_ids := ARRAY(
            SELECT id FROM store.source WHERE witness_id = ANY (witness_ids)
            UNION
            SELECT source_id FROM store.passage WHERE id = ANY (passage_ids));
        conditions := ' AND s.source_id = ANY ($2)';
        IF cardinality(passage_ids) > 0 THEN
            -- One of the segment's passages must be in the scope. With + 0, the planner finds them
            -- by their ordinals, and not by the scope's long list of ids.
            conditions := conditions || format(
                ' AND EXISTS (SELECT FROM store.passage first, store.passage last, store.passage p'
                ' WHERE (first.id, last.id, p.source_id)'
                ' = (s.passage_id, s.last_passage_id, s.source_id)'
                ' AND p.ordinal BETWEEN first.ordinal AND last.ordinal'
                ' AND (p.witness_id = ANY (%L::int[]) OR p.id + 0 = ANY (%L::int[])))',
                witness_ids, passage_ids);
        END IF;
        -- The graph finds few rows of a narrow selection, which is quick to search in full.
        -- With + 0, the distance is no longer the expression that the index has.
        IF (SELECT count(*) FROM store.segment WHERE source_id = ANY (source_ids)) < 40000 THEN
            distance := '(' || distance || ') + 0';
        END IF;
    END IF;

    -- OFFSET 0 makes the planner look up the text of the best segments alone.
    RETURN QUERY EXECUTE format(
        'SELECT v.work, v.witness, v.ref, v.text, (-distance)::real, v.segment_id
         FROM (SELECT e.unit_id, %s AS distance
               FROM store.embedding e
               JOIN store.segment s ON s.id = e.unit_id
               WHERE e.model = %L %s
               ORDER BY 2
               LIMIT $3) best,
              LATERAL (SELECT * FROM segments WHERE segment_id = best.unit_id OFFSET 0) v
         ORDER BY distance, v.segment_id',
        distance, model, conditions)
    USING target, source_ids, most;
END $$;

-- The segments most like one, by its latest vector. It asks for one more than `most`, since the
-- segment itself is usually the nearest.
CREATE OR REPLACE FUNCTION similar_segments(
    segment bigint,
    most int DEFAULT 10,
    model text DEFAULT NULL,
    collection text DEFAULT NULL,
    work text DEFAULT NULL,
    witness text DEFAULT NULL)
RETURNS TABLE (work text, witness text, ref text, text text, similarity real, segment_id bigint)
LANGUAGE sql SECURITY DEFINER SET search_path = public, pg_temp AS $$
    SELECT nearest.*
    FROM (SELECT * FROM store.embedding e
          WHERE unit_id = segment AND e.model = coalesce(similar_segments.model, e.model)
          ORDER BY run_id DESC
          LIMIT 1) target,
         nearest_in_scope(
             target.vector,
             target.model,
             store.scope_of(collection, similar_segments.work, similar_segments.witness),
             most + 1) nearest
    WHERE nearest.segment_id <> segment
    LIMIT most
$$;
