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


def test_the_tagger_finds_quotations_whose_source_is_not_in_the_database(
    girsa, encoder, write, add, rows
):
    for seed, (work, count) in enumerate((("Marked", 40), ("Unseen", 8))):
        pick = Random(seed).choice
        body = "".join(
            f"<ab n='{n}'>{pick(SAID)} <quote>{pick(QUOTED)}</quote> {pick(SAID)}</ab>"
            for n in range(count)
        )
        girsa.import_files(
            write(f"{work}.xml", f"<TEI><text><body>{body}</body></text></TEI>"), work=work
        )
    scores = train_quotations(girsa, "tiny", steps=80).details["scores"]
    assert scores["Unseen, together"] == "precision 1.0, recall 1.0"
    add("A", f"{SAID[0]} {QUOTED[1]} {SAID[2]}", work="X")
    girsa.run("quotations", {"model": "tagger"}, work="X")
    assert rows("SELECT text, verse, position, last_position FROM quotations") == [
        (QUOTED[1], None, 4, 7)
    ]
    assert {row[0] for row in girsa.evaluate("quotations", {"model": "tagger"})[0].rows} == {
        "Unseen"
    }


def test_a_style_head_is_reported_beside_the_linear_model_and_used_when_named(
    girsa, encoder, add, rows
):
    for style, phrases in (("tale", QUOTED), ("law", SAID)):
        add("A", " ".join(Random(0).choices(phrases, k=7000)), work=style, style_class=style)
    model = train_style(girsa, name="neural", encoder="tiny", steps=40)
    assert (list(model.details["scores"].values()), model.in_use) == ([1, 1, 1], False)
    add("A", " ".join(QUOTED * 3), work="X")
    girsa.run("style", {"model": "neural"}, work="X")
    assert rows("SELECT style_class FROM style_scores WHERE rank = 1") == [("tale",)]
    assert rows("SELECT models -> 'trained' FROM runs") == [(model.id,)]


def test_a_variants_head_needs_pairs_to_hold_out_and_then_classifies(
    girsa, encoder, write, add, rows
):
    with pytest.raises(GirsaError, match="give more"):
        train_variants(
            girsa, [write("few.csv", "word 1,word 2,category\nראה,חזה,lexical")], encoder="tiny"
        )
    roots = ["".join(letters) for letters in product("בגדש", "מרקל", "חטסע")]
    lines = [
        f"{a},{a}ו,morphological\n{a},{b},lexical\n{a},ו{a},morphological"
        for a, b in zip(roots, roots[::-1], strict=True)
    ]
    table = write("pairs.csv", "\n".join(["word 1,word 2,category", *lines]))
    scores = train_variants(girsa, [table], "neural", "tiny", 20).details["scores"]
    assert set(scores) == {f"lexical F1, {name}" for name in ("non-neural", "head", "together")}
    add("A", "1\tוהנה ראה את המשפטים אשר שמע", work="X")
    add("B", "1\tוהנה ראה את החוקות אשר שמעו", work="X")
    girsa.run("variants", {"model": "neural"}, work="X")
    assert rows(
        "SELECT category FROM word_pairs WHERE alignment = 'different' ORDER BY number"
    ) == [
        ("lexical",),
        ("morphological",),
    ]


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
