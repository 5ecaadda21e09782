from itertools import product
from random import Random

import numpy as np
import pytest

from girsa import Context, GirsaError
from girsa_analyzers.encoder.inference import Encoder
from girsa_analyzers.quotations.training import train_quotations
from girsa_analyzers.style.training import train_style
from girsa_analyzers.variants.training import train_variants

QUOTED = ["ירד הגשם על השדה", "עלה הכהן אל המזבח", "באה האשה אל הבאר"]
SAID = ["אמר רבי לתלמידיו", "שאלו תלמידיו את רבן גמליאל", "וחכמים אומ' אינו חייב"]


def tei_with_quotations(passages, seed):
    pick = Random(seed).choice
    body = "".join(
        f"<ab n='{number}'>{pick(SAID)} <quote>{pick(QUOTED)}</quote> {pick(SAID)}</ab>"
        for number in range(passages)
    )
    return f"<TEI><text><body>{body}</body></text></TEI>"


def test_the_tagger_finds_quotations_whose_source_is_not_in_the_database(
    girsa, encoder, write, add, run_here, rows
):
    girsa.import_files(write("Marked.xml", tei_with_quotations(40, seed=0)), work="Marked")
    girsa.import_files(write("Unseen.xml", tei_with_quotations(8, seed=1)), work="Unseen")
    scores = train_quotations(girsa, "tiny", steps=80).details["scores"]
    assert scores["Unseen, together"] == "precision 1.0, recall 1.0"

    add("A", f"{SAID[0]} {QUOTED[1]} {SAID[2]}", work="X")
    run_here("quotations", {"model": "tagger"}, work="X")
    quotations = rows("SELECT text, verse, position, last_position FROM quotations")
    assert quotations == [(QUOTED[1], None, 4, 7)]

    (report,) = girsa.evaluate("quotations", {"model": "tagger"})
    assert {work for work, *_ in report.rows} == {"Unseen"}


def test_a_style_head_is_reported_beside_the_linear_model_and_used_when_named(
    girsa, encoder, add, run_here, rows
):
    for style, phrases in (("tale", QUOTED), ("law", SAID)):
        add("A", " ".join(Random(0).choices(phrases, k=7000)), work=style, style_class=style)
    model = train_style(girsa, name="neural", encoder="tiny", steps=40)
    assert list(model.details["scores"].values()) == [1, 1, 1]
    assert not model.in_use

    add("A", " ".join(QUOTED * 3), work="X")
    run_here("style", {"model": "neural"}, work="X")
    assert rows("SELECT style_class FROM style_scores WHERE rank = 1") == [("tale",)]
    assert rows("SELECT models -> 'trained' FROM runs") == [(model.id,)]


def test_a_variants_head_needs_pairs_to_hold_out_and_then_classifies(
    girsa, encoder, write, add, run_here, rows
):
    too_few = write("few.csv", "word 1,word 2,category\nראה,חזה,lexical")
    with pytest.raises(GirsaError, match="give more"):
        train_variants(girsa, [too_few], encoder="tiny")

    roots = ["".join(letters) for letters in product("בגדש", "מרקל", "חטסע")]
    lines = ["word 1,word 2,category"]
    for root, other_root in zip(roots, reversed(roots), strict=True):
        lines.append(f"{root},{root}ו,morphological")
        lines.append(f"{root},{other_root},lexical")
        lines.append(f"{root},ו{root},morphological")
    table = write("pairs.csv", "\n".join(lines))
    model = train_variants(girsa, [table], name="neural", encoder="tiny", steps=20)
    assert set(model.details["scores"]) == {
        "lexical F1, non-neural",
        "lexical F1, head",
        "lexical F1, together",
    }

    add("A", "1\tוהנה ראה את המשפטים אשר שמע", work="X")
    add("B", "1\tוהנה ראה את החוקות אשר שמעו", work="X")
    run_here("variants", {"model": "neural"}, work="X")
    categories = "SELECT category FROM word_pairs WHERE alignment = 'different' ORDER BY number"
    assert rows(categories) == [("lexical",), ("morphological",)]


def test_inference_halves_its_batches_when_memory_runs_out_and_reads_long_texts_whole(
    girsa, encoder
):
    model = Encoder.load(Context(girsa.database, print).folder(encoder.id))
    long = " ".join(QUOTED * 9).split()
    texts = [long, long + " ".join(SAID * 9).split(), *(phrase.split() for phrase in SAID)]
    expected = model.embed(texts)
    assert not np.allclose(expected[0], expected[1], atol=0.05)

    def small_memory(module, arguments):
        if arguments[0].numel() > 60:
            raise MemoryError

    model._quick.get_input_embeddings().register_forward_pre_hook(small_memory)
    assert np.allclose(model.embed(texts), expected, atol=0.03)
    assert model.tokens_at_once < 120
