-- The functions read the tables with their owner's rights, since the read-only login may not.
-- A scope is null for everything, or has the ids of `whole` witnesses and of further `passages`.

CREATE OR REPLACE FUNCTION store.ids(list jsonb) RETURNS int[] LANGUAGE sql IMMUTABLE
RETURN ARRAY(SELECT jsonb_array_elements_text(list)::int);

CREATE OR REPLACE FUNCTION store.scope_of(collection text, work text, witness text) RETURNS jsonb
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE scope jsonb;
BEGIN
    IF num_nonnulls(collection, work, witness) = 0 THEN RETURN NULL; END IF;
    SELECT jsonb_agg(w.id) INTO scope
    FROM store.witness w JOIN store.work k ON k.id = w.work_id
    JOIN store.membership m ON m.witness_id = w.id JOIN store.collection c ON c.id = m.collection_id
    WHERE c.name = coalesce($1, c.name) AND k.name = coalesce($2, k.name) AND w.siglum = coalesce($3, w.siglum);
    IF scope IS NULL THEN RAISE 'no witness has that collection, work and siglum; see the view witnesses'; END IF;
    RETURN jsonb_build_object('whole', scope, 'passages', '[]'::jsonb);
END $$;

-- The search keys that one word of a query stands for.
CREATE OR REPLACE FUNCTION store.keys_for(word text, mode text) RETURNS SETOF text
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    plain text := normalise(word);
    half int := length(plain) / 2;
BEGIN
    IF mode = 'regex' THEN
        RETURN QUERY SELECT key FROM store.term WHERE key ~ ('^(?:' || plain || ')$');
    ELSIF mode = 'wildcard' OR word ~ '[*?]' THEN
        RETURN QUERY SELECT key FROM store.term WHERE key LIKE translate(plain, '*?%_\', '%_');
    ELSIF mode = 'exact' THEN
        RETURN NEXT plain;
    ELSE
        RETURN QUERY SELECT key FROM store.term WHERE loose = skeleton(levelled(plain));
    END IF;
    IF mode = 'fuzzy' AND length(plain) > 2 AND word !~ '[*?]' THEN
        -- One letter changed, dropped or added leaves one half of the word as it was.
        RETURN QUERY SELECT key FROM store.term
        WHERE (key LIKE left(plain, half) || '%' OR key LIKE '%' || substr(plain, half + 1))
          AND abs(length(key) - length(plain)) <= 1
          AND key LIKE ANY (ARRAY(
              SELECT left(plain, at) || unknown || substr(plain, at + 1 + dropped)
              FROM generate_series(0, length(plain)) at, (VALUES ('_', 1), ('', 1), ('_', 0)) edit(unknown, dropped)));
    END IF;
END $$;

-- The passage before or after one, which may be in another file of its witness.
CREATE OR REPLACE FUNCTION store.neighbour(own store.passage, step int, OUT near store.passage) LANGUAGE plpgsql STABLE AS $$
DECLARE wanted int;
BEGIN
    SELECT * INTO near FROM store.passage WHERE source_id = own.source_id AND ordinal = own.ordinal + step;
    IF NOT FOUND THEN
        SELECT start + own.ordinal + step INTO wanted FROM store.source WHERE id = own.source_id;
        SELECT p.* INTO near FROM store.source s JOIN store.passage p ON (p.source_id, p.ordinal) = (s.id, wanted - s.start)
        WHERE s.witness_id = own.witness_id;
    END IF;
END $$;

-- The words that a passage reads, with at least `reach` more on each side where the text runs on.
CREATE OR REPLACE FUNCTION store.surroundings(own store.passage, reach int,
    OUT keys text[], OUT texts text[], OUT states text[], OUT positions int[], OUT first int, OUT last int)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    ids int[] := ARRAY[own.id];
    near store.passage := own;
    taken int := 0;
BEGIN
    WHILE near.continues AND taken < reach LOOP
        near := store.neighbour(near, -1);
        ids := near.id || ids;
        taken := taken + near.word_count;
    END LOOP;
    near := own;
    taken := 0;
    WHILE taken < reach + 5 LOOP
        near := store.neighbour(near, 1);
        EXIT WHEN near.continues IS NOT TRUE;
        ids := ids || near.id;
        taken := taken + near.word_count;
    END LOOP;
    SELECT string_to_array(fold_finals(string_agg(letters, ' ')), ' '), array_agg(shown), array_agg(state),
           array_agg(position), count(*) FILTER (WHERE at < array_position(ids, own.id)) + 1,
           count(*) FILTER (WHERE at <= array_position(ids, own.id))
    INTO keys, texts, states, positions, first, last
    FROM (SELECT at, letters, coalesce(text, letters) AS shown, state, position
          FROM unnest(ids) WITH ORDINALITY AS p(id, at), LATERAL (
              SELECT * FROM store.word WHERE passage_id = p.id AND NOT deleted AND NOT surplus OFFSET 0) w
          ORDER BY at, position) ordered;
END $$;

CREATE OR REPLACE FUNCTION find_in_scope(query text, mode text, evidence text, scope jsonb, most int, context int)
RETURNS TABLE (work text, witness text, ref text, "position" int, before text, match text, after text, state text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp SET cursor_tuple_fraction = 1 AS $$
DECLARE
    asked text[] := ARRAY(
        SELECT word FROM regexp_split_to_table(
            CASE mode WHEN 'regex' THEN query ELSE regexp_replace(query, '\{+[^{}]*\}+|[][{}<>^]', '', 'g') END,
            CASE mode WHEN 'regex' THEN '\s+' ELSE '[\s\u00a0,.:;!()׃׀|/…־–—-]+' END) word
        WHERE normalise(word) ~ CASE mode WHEN 'regex' THEN '.' ELSE '[[:alpha:]*?◦]' END);
    size int := cardinality(asked);
    allowed text[] := CASE evidence WHEN 'ink' THEN '{extant,uncertain}'
                                    WHEN 'partial' THEN '{extant,uncertain,partial}'
                                    WHEN 'restored' THEN '{extant,uncertain,partial,restored}' END;
    sets jsonb[];
    own text[];
    conditions text := '';
    p store.passage;
    near record;
    hits int := 0;
BEGIN
    IF mode NOT IN ('words', 'exact', 'wildcard', 'regex', 'fuzzy') THEN
        RAISE 'the mode is words, exact, wildcard, regex or fuzzy';
    ELSIF allowed IS NULL THEN RAISE 'the evidence is ink, partial or restored';
    ELSIF size = 0 OR array_to_string(asked, '') ~ '^[*◦]+$' THEN RAISE 'the query is too short to judge: it has no letter';
    ELSIF size > 50 THEN RAISE 'a query has at most 50 words; `girsa identify` takes a longer text';
    ELSIF most < 1 THEN RETURN;
    END IF;
    FOR n IN 1..size LOOP
        own := ARRAY(SELECT DISTINCT store.keys_for(asked[n], mode));
        IF cardinality(own) = 0 THEN RETURN; END IF;
        sets[n] := jsonb_object(own, own);
        -- A passage's keys run three words into the next, so any match has its first four words among them.
        IF n <= 4 AND cardinality(own) <= 3000 THEN
            conditions := conditions || format(' AND string_to_array(keys, '' '') && %L::text[]', own);
        END IF;
    END LOOP;
    IF scope IS NOT NULL THEN
        conditions := conditions || format(' AND (witness_id = ANY (%L::int[]) OR id = ANY (%L::int[]))',
                                           store.ids(scope -> 'whole'), store.ids(scope -> 'passages'));
    END IF;
    FOR p IN EXECUTE 'SELECT * FROM store.passage WHERE ordinal IS NOT NULL' || conditions LOOP
        own := string_to_array(p.keys, ' ');
        CONTINUE WHEN NOT EXISTS (
            SELECT FROM unnest(own) WITH ORDINALITY AS k(key, at) WHERE sets[1] ? key
              AND (size < 2 OR sets[2] ? own[at + 1]) AND (size < 3 OR sets[3] ? own[at + 2]));
        near := store.surroundings(p, context + size - 1);
        <<starts>>
        FOR at IN near.first..near.last LOOP
            FOR n IN 1..size LOOP
                CONTINUE starts WHEN (sets[n] ? near.keys[at + n - 1]) IS NOT TRUE;
            END LOOP;
            own := near.states[at : at + size - 1];
            CONTINUE WHEN NOT own <@ allowed;
            SELECT k.name, w.siglum INTO work, witness
            FROM store.witness w JOIN store.work k ON k.id = w.work_id WHERE w.id = p.witness_id;
            ref := p.ref;
            "position" := near.positions[at];
            before := array_to_string(near.texts[greatest(at - context, 1) : at - 1], ' ');
            match := array_to_string(near.texts[at : at + size - 1], ' ');
            after := array_to_string(near.texts[at + size : at + size + context - 1], ' ');
            state := CASE WHEN own <@ '{restored}' THEN 'restored' WHEN own && '{restored,partial}' THEN 'partial'
                          WHEN 'uncertain' = ANY (own) THEN 'uncertain' ELSE 'extant' END;
            RETURN NEXT;
            hits := hits + 1;
            IF hits >= most THEN RETURN; END IF;
        END LOOP;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION concordance(query text, mode text DEFAULT 'words', evidence text DEFAULT 'partial',
    collection text DEFAULT NULL, work text DEFAULT NULL, witness text DEFAULT NULL, most int DEFAULT NULL,
    context int DEFAULT 5)
RETURNS TABLE (work text, witness text, ref text, "position" int, before text, match text, after text, state text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
    SELECT * FROM find_in_scope($1, $2, $3, store.scope_of($4, $5, $6), $7, $8)
$$;

CREATE OR REPLACE FUNCTION search(query text, mode text DEFAULT 'words', evidence text DEFAULT 'partial',
    collection text DEFAULT NULL, work text DEFAULT NULL, witness text DEFAULT NULL, most int DEFAULT NULL)
RETURNS TABLE (work text, witness text, ref text, "position" int, match text, state text)
LANGUAGE sql STABLE SET search_path = public, pg_temp AS $$
    SELECT c.work, c.witness, c.ref, c.position, c.match, c.state FROM concordance($1, $2, $3, $4, $5, $6, $7, 0) c
$$;

CREATE OR REPLACE FUNCTION nearest_in_scope(target halfvec, model text, scope jsonb, most int)
RETURNS TABLE (work text, witness text, ref text, text text, similarity real, segment_id bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    whole int[] := store.ids(scope -> 'whole');
    passages int[] := store.ids(scope -> 'passages');
    sources int[];
    filter text := '';
    distance text := format('e.vector::halfvec(%1$s) <#> $1::halfvec(%1$s)', vector_dims(target));
BEGIN
    PERFORM set_config('hnsw.iterative_scan', 'relaxed_order', true),
            set_config('hnsw.ef_search', CASE WHEN scope IS NULL THEN '200' ELSE '600' END, true);
    IF scope IS NOT NULL THEN
        sources := ARRAY(SELECT id FROM store.source WHERE witness_id = ANY (whole)
                         UNION SELECT source_id FROM store.passage WHERE id = ANY (passages));
        filter := ' AND s.source_id = ANY ($2)';
        IF cardinality(passages) > 0 THEN
            filter := filter || format(' AND EXISTS (SELECT FROM store.passage first, store.passage last, store.passage p'
                ' WHERE (first.id, last.id, p.source_id) = (s.passage_id, s.last_passage_id, s.source_id)'
                ' AND p.ordinal BETWEEN first.ordinal AND last.ordinal'
                ' AND (p.witness_id = ANY (%L::int[]) OR p.id + 0 = ANY (%L::int[])))', whole, passages);
        END IF;
        -- The graph finds few rows of a narrow selection, which is quick to search in full.
        IF (SELECT count(*) FROM store.segment WHERE source_id = ANY (sources)) < 40000 THEN
            distance := '(' || distance || ') + 0';
        END IF;
    END IF;
    RETURN QUERY EXECUTE format(
        'SELECT v.work, v.witness, v.ref, v.text, (-distance)::real, v.segment_id FROM (
             SELECT e.unit_id, %s AS distance FROM store.embedding e JOIN store.segment s ON s.id = e.unit_id
             WHERE e.model = %L %s ORDER BY 2 LIMIT $3) best,
             LATERAL (SELECT * FROM segments WHERE segment_id = best.unit_id OFFSET 0) v
         ORDER BY distance, v.segment_id', distance, model, filter) USING target, sources, most;
END $$;

CREATE OR REPLACE FUNCTION similar_segments(segment bigint, most int DEFAULT 10, model text DEFAULT NULL,
    collection text DEFAULT NULL, work text DEFAULT NULL, witness text DEFAULT NULL)
RETURNS TABLE (work text, witness text, ref text, text text, similarity real, segment_id bigint)
LANGUAGE sql SECURITY DEFINER SET search_path = public, pg_temp AS $$
    SELECT near.* FROM (SELECT * FROM store.embedding e WHERE unit_id = $1 AND e.model = coalesce($3, e.model)
                        ORDER BY run_id DESC LIMIT 1) own,
         nearest_in_scope(own.vector, own.model, store.scope_of($4, $5, $6), $2 + 1) near
    WHERE near.segment_id <> $1 LIMIT $2
$$;
