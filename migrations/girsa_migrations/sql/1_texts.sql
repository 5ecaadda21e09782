-- One row for each witness: one work as a manuscript or a print has it.
CREATE OR REPLACE VIEW witnesses AS
SELECT work.name AS work,  -- The work.
       w.siglum AS witness,  -- The siglum.
       ARRAY(SELECT c.name
             FROM store.membership m
             JOIN store.collection c ON c.id = m.collection_id
             WHERE m.witness_id = w.id
             ORDER BY 1) AS collections,
           -- The collections that it is in.
       w.kind,  -- manuscript or edition.
       w.language,  -- Its main one: he, arc, jrb or another BCP 47 code.
       w.words,  -- Its rows in the view words.
       ms.library,  -- Where the manuscript is kept.
       ms.shelfmarks,  -- Its shelfmarks; several for a join.
       ms.date,  -- Its date, as the source gives it.
       ms.image,  -- A link to an image.
       (SELECT string_agg(DISTINCT convention, '; ') FROM store.source
        WHERE witness_id = w.id) AS convention,  -- The convention by which its signs were read.
       (SELECT string_agg(DISTINCT licence, '; ') FROM store.source
        WHERE witness_id = w.id) AS licence,  -- The terms of the transcription.
       (SELECT string_agg(DISTINCT credit, '; ') FROM store.source
        WHERE witness_id = w.id) AS credit,  -- Whom to credit for it.
       w.languages,  -- How many words it has in each language.
       w.is_version  -- Whether it is a translation of its work, such as the Septuagint.
FROM store.witness w
JOIN store.work ON work.id = w.work_id
LEFT JOIN store.manuscript ms ON ms.id = w.manuscript_id;

/* Each passage with the names of its work and witness, and its order within the witness. */
CREATE OR REPLACE VIEW store.place AS
SELECT p.id, p.witness_id, p.source_id, p.ordinal, p.division, p.ref, p.continues, p.revision,
       p.style_class, p.word_count, p.ink,
       work.name AS work,
       w.siglum AS witness,
       w.work_id,
       (SELECT start FROM store.source WHERE id = p.source_id) + p.ordinal AS sequence,
       (SELECT referenced FROM store.source WHERE id = p.source_id) AS referenced,
       p.language
FROM store.passage p
JOIN store.witness w ON w.id = p.witness_id
JOIN store.work ON work.id = w.work_id;

-- One row for each verse, mishnah, paragraph or line, as it now stands.
CREATE OR REPLACE VIEW passages AS
SELECT p.work,  -- The work.
       p.witness,  -- The siglum.
       p.ref,  -- The reference. A witness may repeat one.
       p.division,  -- The book or tractate, or empty.
       (SELECT string_agg(coalesce(text, letters), ' ' ORDER BY position) FROM store.word
        WHERE passage_id = p.id) AS text,
           -- Its words, with damage and corrections in the djd notation.
       r.source,  -- The passage exactly as the file gave it.
       p.style_class,  -- The style class given at import.
       p.revision,  -- The number of the current revision, from 1.
       s.path AS file,  -- The file that it came from.
       p.ordinal,  -- Its order within that file.
       p.id AS passage_id,  -- An id that stays the same when the text is corrected.
       p.ink,
           -- A token for each word: its ink, unpointed, or - if the scribe deleted it or an editor
           -- supplied it.
       s.start + p.ordinal AS sequence,
           -- Its order within the witness, whose files are in the order of their pages.
       p.language  -- he, arc, jrb, ar, grc, syc, la or another BCP 47 code.
FROM store.place p
JOIN store.source s ON s.id = p.source_id
JOIN store.revision r ON r.passage_id = p.id AND r.number = p.revision
WHERE p.ordinal IS NOT NULL;

-- Every text that a passage has had. An empty one means that a newer file lacked the passage.
CREATE OR REPLACE VIEW revisions AS
SELECT p.work,  -- The work.
       p.witness,  -- The siglum.
       p.ref,  -- The reference.
       r.number AS revision,  -- The number of the revision, from 1.
       r.source,  -- The passage exactly as the file gave it.
       r.created_at,  -- When it was imported or corrected.
       p.id AS passage_id,  -- The passage.
       r.author,  -- Who corrected it, or null for an import.
       r.note  -- Their note.
FROM store.place p
JOIN store.revision r ON r.passage_id = p.id;

-- One row for each word or gap of the current text.
CREATE OR REPLACE VIEW words AS
SELECT p.work,  -- The work.
       p.witness,  -- The siglum.
       p.ref,  -- The reference of the passage.
       w.position,  -- Counts the passage's words and gaps from 1.
       coalesce(w.text, w.letters) AS text,
           -- As written, with damage and corrections in the djd notation.
       w.letters,  -- The bare letters that the edition reads, restored ones included.
       w.state,
           -- extant, uncertain (a doubtful letter), partial, restored (no letter is ink) or lost.
       w.deleted,  -- Whether a scribe deleted the whole word.
       w.added,  -- Whether a scribe added the whole word.
       w.hand,  -- The hand of the word or of its correction, where the source names one.
       fold_finals(w.letters) AS key,  -- The search key; compare it with normalise('...').
       w.marks IS NOT NULL
           /* 240 is the four bits for deleted and added, by the scribe or by another hand. */
           AND EXISTS (SELECT FROM unnest(w.marks) AS mark WHERE mark & 240 <> 0)
           AS corrected,  -- Whether a scribe deleted or added any letter.
       w.surplus,  -- Whether the editor removes the whole word.
       w.folio,  -- The page and column on which it begins.
       w.line,  -- The line on which it begins.
       w.expansion,  -- The source's expansion of an abbreviation.
       w.qere,  -- What is read in place of the word, where that differs; empty if it is not read.
       w.lemma,  -- The source's lemma.
       w.morphology,  -- The source's morphological tag.
       p.id AS passage_id  -- The passage.
FROM store.word w
JOIN store.place p ON p.id = w.passage_id;

-- Stretches of up to 50 words of ink.
CREATE OR REPLACE VIEW segments AS
SELECT p.work,  -- The work.
       p.witness,  -- The siglum.
       p.ref,  -- The passage in which it begins.
       s.position,  -- The position of its first word.
       last.ref AS last_ref,  -- The passage in which it ends.
       s.last_position,  -- The position of its last word.
       (SELECT string_agg(token, ' ' ORDER BY q.ordinal, at)
        FROM store.passage q, string_to_table(q.ink, ' ') WITH ORDINALITY AS t(token, at)
        WHERE q.source_id = s.source_id
          AND q.ordinal BETWEEN p.ordinal AND last.ordinal
          AND token <> '-'
          AND (q.ordinal, at) BETWEEN (p.ordinal, s.position) AND (last.ordinal, s.last_position)
       ) AS text,  -- Its ink, unpointed. ◦ is one unread letter, ? lost letters, and … a gap.
       s.word_count AS words,  -- How many of its words are whole.
       s.id AS segment_id,  -- An id that lasts until its text changes.
       p.language  -- That of the passage in which it begins.
FROM store.segment s
JOIN store.place p ON p.id = s.passage_id
JOIN store.passage last ON last.id = s.last_passage_id;

/* The console's queries pass each row through this, so that none can fill its memory. */
CREATE OR REPLACE FUNCTION row_fits(whole text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF octet_length(whole) > 4000000 THEN
        RAISE 'a row is larger than the limit of 4 MB';
    END IF;
    RETURN true;
END $$;
