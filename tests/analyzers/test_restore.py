"""`restore` and `proofread`, on the bundled sample and on a few lines of invented text."""

import json

import pytest

from girsa import GirsaError


def restored(girsa, text, encoder="none", **parameters):
    return girsa.restore(text, encoder=encoder, **parameters)


def test_a_lost_word_comes_from_a_cited_parallel(sample):
    (lacuna,) = restored(sample, "ואהבת את יהוה אלוהיך בכול [?] ובכול נפשך")
    best = lacuna.candidates[0]
    assert (best.text, len(lacuna.candidates)) == ("לבבך", 10)
    assert best.evidence.startswith("Hebrew Bible, Deut 6:5 (Print): ")
    chances = [candidate.probability for candidate in lacuna.candidates]
    assert chances == sorted(chances, reverse=True)
    assert 0.5 < chances[0] < sum(chances) <= 1


def test_every_candidate_obeys_the_surviving_letters(sample):
    (lacuna,) = restored(sample, "ואהבת את יהוה אלהיך בכל ה[?]ם ובכל נפשך")
    assert lacuna.candidates
    assert all(
        word.text[0] == "ה" and word.text[-1] == "ם" and len(word.text) > 2
        for word in lacuna.candidates
    )


def test_the_editors_letters_change_nothing_but_are_shown(sample):
    right, wrong = (
        restored(sample, f"בראשית [{a}] אל[{b}] את השמים")
        for a, b in (("ברא", "הים"), ("קנה", "ף"))
    )
    assert [lacuna.candidates for lacuna in right] == [lacuna.candidates for lacuna in wrong]
    assert (wrong[0].editor, wrong[0].candidates[0].text) == ("קנה", "ברא")


def test_another_editors_restoration_is_not_evidence(girsa, add):
    add("A", "הלך האיש אל [המעין] ושתה מים")
    (lacuna,) = restored(girsa, "הלך האיש אל [?] ושתה מים")
    assert "המעין" not in [candidate.text for candidate in lacuna.candidates]


def test_a_gap_of_unknown_length_is_filled_with_as_many_words_as_a_parallel_has(sample):
    one, many = (
        restored(sample, f"ויקרא אלהים לאור [...] {rest}")[0]
        for rest in ("ולחשך קרא", "ויהי ערב ויהי בקר")
    )
    assert [one.candidates[0].text, many.candidates[0].text] == ["יום", "יום ולחשך קרא לילה"]
    assert "*יום ולחשך קרא לילה*" in many.candidates[0].evidence
    assert "unknown length" in restored(sample, "ויקרא אלהים לאור [...]")[0].abstention


def test_damage_may_run_across_a_word_boundary(sample):
    assert (
        restored(sample, "ויקרא אלהים לאור יום ולח[...]רא לילה ויהי ערב")[0].candidates[0].text
        == "ולחשך קרא"
    )


def test_the_two_edges_of_a_wide_gap_are_a_word_each_with_a_reading_of_the_whole(sample):
    edges = restored(sample, "ואהבת את יהוה אלהיך בכל לב[ca. 10]שך ובכל מאדך")
    assert [edge.candidates[0].text for edge in edges] == ["לבבך", "נפשך"]
    assert {edge.candidates[0].details["together"]["text"] for edge in edges} == {"לבבך ובכל נפשך"}


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("בכול לבבכה ובכול נפשכה ובכול [מא]דכה", "מאדכה"),
        ("אלהיכה בכול לבבכה וב[כ]ול נפשכה", "ובכול"),
    ],
    ids=range(2),
)
def test_ink_in_a_scribes_spelling_is_matched_with_a_parallel_in_another(sample, text, reading):
    best = restored(sample, f"ואהבת את יהוה {text}")[0].candidates[0]
    assert (best.text, "Deut 6:5" in best.evidence) == (reading, True)


def test_an_estimated_length_favours_words_of_that_length_without_excluding_others(girsa, add):
    add("A", "1:1\tהלך האיש אל הגן ושתה מים\n3:1\tהלך האיש אל המעיינות ושתה מים")
    short, long = (
        restored(girsa, f"הלך האיש אל [ca. {size}] ושתה מים")[0].candidates for size in (4, 7)
    )
    assert [short[0].text, long[0].text] == ["הגן", "המעיינות"]
    assert (
        restored(girsa, "הלך האיש אל [....] ושתה מים", convention="leiden")[0].candidates[0].text
        == "הגן"
    )


def test_neighbouring_lacunae_are_read_together(girsa, add):
    middles = ["הגן הירוק", "העיר הגדולה", "הבית הישן"]
    add(
        "A",
        "\n".join(
            f"{2 * n + 1}:1\tהלך האיש אל {words} ושתה מים" for n, words in enumerate(middles)
        ),
    )
    first, second = restored(girsa, "הלך האיש אל [?] [?] ושתה מים")
    assert first.candidates[0].details["together"] == second.candidates[0].details["together"]
    assert first.candidates[0].details["together"]["text"] in middles
    assert all(sum(each.probability for each in own.candidates) <= 1 for own in (first, second))


def test_candidates_are_spelled_as_this_scribe_spells(girsa, add):
    add("A", "1:1\tוהמלך אמר אל העם כי לא ישוב אל ביתו ואל ביתך עד הבקר\n3:1\tביתך ביתו")
    habits = "כול העם לוא שמע כיא לוא ידע ובכול ביתכה לוא ראה כיא"
    asked = [
        "והמלך אמר אל העם [?] לא ישוב אל ביתו",
        "אל העם כי [?] ישוב אל ביתו",
        "ישוב אל ביתו ואל [?] עד הבקר",
    ]
    assert [restored(girsa, text)[0].candidates[0].text for text in asked] == ["כי", "לא", "ביתך"]
    fuller = [
        f"{habits} {text}".replace(" לא ", " לוא ").replace(" כי ", " כיא ") for text in asked
    ]
    assert [restored(girsa, text)[0].candidates[0].text for text in fuller] == [
        "כיא",
        "לוא",
        "ביתכה",
    ]


def test_a_word_that_the_corpus_lacks_is_made_from_a_parallel_and_its_letters(sample):
    (lacuna,) = restored(sample, "בראשית ברא אלהים את ולשמ[?] ואת הארץ")
    assert all(each.text.startswith("ולשמ") for each in lacuna.candidates)
    assert "made up" in lacuna.candidates[0].evidence
    assert restored(sample, "ויקרא אלהים לאור יום בח[?] קרא לילה")[0].candidates


def test_a_guess_without_evidence_says_that_it_is_no_good(sample):
    (lacuna,) = restored(sample, "הספינה הפליגה מן [?] לפנות בוקר")
    assert (len(lacuna.candidates), lacuna.abstention.partition(":")[0]) == (
        10,
        "no good candidate",
    )


def test_the_evaluation_hides_the_witness_and_on_request_its_work(sample):
    def together(hide):
        words, harder = sample.evaluate(
            "restore", {"encoder": "none", "hide": hide, "words": 60}, work="Mishnah", witness="A"
        )
        assert "real lacunae, against the editor" in [row[0] for row in harder.rows]
        return {row[1]: row[2:4] for row in words.rows if row[0] == "together"}

    with_copies, alone = together("witness"), together("work")
    assert with_copies["with a parallel"][1] > 75
    assert ("with a parallel" not in alone, alone["all"][1] < 30) == (True, True)


def test_proofreading_flags_a_look_alike_that_the_parallels_contradict(sample, add, run_here, rows):
    add("X", "Gen 1:1\tבראשית כרא אלהים את השמים ואת הארץ", work="Hebrew Bible")
    run_here("proofread", witness="X")
    assert rows("SELECT position, written, suggestion FROM doubtful_readings") == [
        (2, "כרא", "ברא")
    ]


def test_a_mistake_does_not_vouch_for_its_own_repetition(sample, add, run_here, rows):
    add("X", "Gen 1:1\tבראשית כרא אלהים את השמים ואת הארץ\n" * 3, work="Hebrew Bible")
    run_here("proofread", witness="X")
    assert rows("SELECT suggestion FROM doubtful_readings") == [("ברא",)] * 3


def test_a_very_long_word_is_no_fault(sample):
    (lacuna,) = restored(sample, f"שמע ישראל {'אבגד' * 30}[?] אלהינו")
    assert lacuna.abstention


def test_judaeo_arabic_is_not_restored_as_hebrew(sample, add, run_here, rows):
    (lacuna,) = restored(sample, "וצל כתאבך יא מולאי אטאל אללה [?] פי אלסלאמה")
    assert lacuna.candidates == []
    add("J", "בראשית [?] אלהים", language="jrb")
    run_here("restore", {"encoder": "none"}, witness="J")
    assert set(rows("SELECT candidate FROM restorations")) <= {("בראשית",), ("אלהים",)}


def test_an_empty_database_gives_no_candidates(girsa):
    assert [lacuna.candidates for lacuna in restored(girsa, "שמע [?] יה[?]")] == [[], []]


def test_bulk_results_stand_beside_the_editors_and_record_a_missing_encoder(
    sample, cli, rows, monkeypatch, tmp_path
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    said = cli("run", "restore", "--work", "Isaiah").stderr
    assert said.count("dicta-il/MsBERT could not be downloaded") == 1
    assert rows("SELECT models ->> 'encoder', cardinality(notices) FROM runs") == [(None, 1)]
    best = "SELECT ref, editor, candidate FROM restorations WHERE rank = 1 ORDER BY ref, position"
    assert rows(best)[:2] == [("Isa 2:3", "מדרכיו", "מדרכיו"), ("Isa 2:3", None, "מציון")]


def test_the_command_prints_one_line_of_json_for_each_line_read(sample, cli):
    output = cli(
        "restore", "-", "--json", "--encoder", "none", input="שמע [?] יהוה אלהינו\n\nאין נזק\n"
    ).stdout
    first, *others = map(json.loads, output.splitlines())
    assert first["lacunae"][0]["candidates"][0]["text"] == "ישראל"
    assert others == [{"lacunae": []}] * 2


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory):
    """A BERT that has learned two sentences. Its tokenizer keeps gershayim inside a word."""
    import torch
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words = [*special, "אמר", 'הקב"ה', "למשה", "רבי", "לתלמידיו", "##ים"]
    vocabulary = {word: id for id, word in enumerate(words)}
    BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.decoder = decoders.WordPiece()
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    shape = {
        "hidden_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 32,
    }
    model = BertForMaskedLM(BertConfig(vocab_size=len(words), max_position_embeddings=16, **shape))
    inputs = torch.tensor([[2, 5, 6, 4, 3], [2, 5, 8, 4, 3]])
    labels = torch.tensor([[2, 5, 6, 7, 3], [2, 5, 8, 9, 3]])
    optimiser = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(300):
        optimiser.zero_grad()
        model(inputs, labels=labels).loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    return str(folder)


def test_an_encoder_from_a_folder_answers_from_the_context_and_obeys_the_letters(
    girsa, tiny_encoder
):
    def first(text):
        return restored(girsa, text, tiny_encoder)[0].candidates[0]

    assert [first(text).text for text in ('אמר הקב"ה [?]', "אמר רבי [?]", "אמר רבי למ[?]")] == [
        "למשה",
        "לתלמידיו",
        "למשה",
    ]
    assert tiny_encoder in first("אמר רבי " * 30 + "[?]").evidence


def test_workers_use_the_encoder_and_the_run_records_it(girsa, add, rows, tiny_encoder):
    add("A", "אמר רבי [?]")
    girsa.run("restore", {"encoder": tiny_encoder})
    assert rows("SELECT candidate FROM restorations WHERE rank = 1") == [("לתלמידיו",)]
    assert rows("SELECT models #>> '{encoder,name}' FROM runs") == [(tiny_encoder,)]


def test_an_encoder_that_was_named_is_never_silently_dropped(girsa, tmp_path):
    with pytest.raises(GirsaError, match="not a model's folder"):
        restored(girsa, "[?]", str(tmp_path))


def test_vectors_of_an_encoder_and_of_the_corpus_coexist(sample, add, run_here, rows, tiny_encoder):
    add("A", "1:1\tאמר רבי לתלמידיו")
    run_here("embed", witness=["A", "Print"])
    run_here("embed", {"encoder": tiny_encoder})
    assert rows(
        "SELECT count(DISTINCT model), count(DISTINCT vector_dims(vector)) FROM embeddings"
    ) == [(2, 2)]
    assert sample.similar("אמר רבי לתלמידיו", 1)[0]["similarity"] > 0.999
    assert sample.similar("יהי אור ויהי אור", 1, encoder="none")[0]["ref"].startswith("Gen")
