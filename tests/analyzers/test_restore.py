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
    assert all(word.text[0] == "ה" and word.text[-1] == "ם" and len(word.text) > 2 for word in lacuna.candidates)


def test_the_editors_letters_change_nothing_but_are_shown(sample):
    right, wrong = (restored(sample, f"בראשית [{a}] אל[{b}] את השמים") for a, b in (("ברא", "הים"), ("קנה", "ף")))
    assert [lacuna.candidates for lacuna in right] == [lacuna.candidates for lacuna in wrong]
    assert (wrong[0].editor, wrong[0].candidates[0].text) == ("קנה", "ברא")


def test_another_editors_restoration_is_not_evidence(girsa, add):
    add("A", "הלך האיש אל [המעין] ושתה מים")
    (lacuna,) = restored(girsa, "הלך האיש אל [?] ושתה מים")
    assert "המעין" not in [candidate.text for candidate in lacuna.candidates]


def test_a_gap_is_filled_only_where_a_parallel_shows_it_to_be_one_word(sample):
    one, many = (restored(sample, f"ויקרא אלהים לאור [...] {rest}")[0] for rest in ("ולחשך קרא", "ויהי בקר יום אחד"))
    assert one.candidates[0].text == "יום"
    assert not many.candidates
    assert "unknown length" in many.abstention


def test_judaeo_arabic_is_not_restored_as_hebrew(sample, add, rows):
    (lacuna,) = restored(sample, "וצל כתאבך יא מולאי אטאל אללה [?] פי אלסלאמה")
    assert (lacuna.candidates, "not Hebrew" in lacuna.abstention) == ([], True)
    add("J", "בראשית [?] אלהים", language="jrb")
    assert sample.run("restore", {"encoder": "none"}, witness="J").results == 0


def test_an_empty_database_gives_no_candidates(girsa):
    assert [lacuna.candidates for lacuna in restored(girsa, "שמע [?] יה[?]")] == [[], []]


def test_bulk_results_stand_beside_the_editors_and_record_a_missing_encoder(sample, cli, rows, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    said = cli("run", "restore", "--work", "Isaiah").stderr
    assert said.count("dicta-il/MsBERT could not be downloaded") == 1
    assert rows("SELECT models, cardinality(notices) FROM runs") == [({"encoder": None}, 1)]
    assert rows("SELECT ref, editor, candidate FROM restorations WHERE rank = 1 ORDER BY ref, position")[:2] == [
        ("Isa 2:3", "מדרכיו", "מדרכיו"), ("Isa 2:3", None, "מציון")
    ]  # fmt: skip


def test_the_command_prints_one_line_of_json_for_each_line_read(sample, cli):
    output = cli("restore", "-", "--json", "--encoder", "none", input="שמע [?] יהוה אלהינו\n\nאין נזק\n").stdout
    first, *others = map(json.loads, output.splitlines())
    assert first["lacunae"][0]["candidates"][0]["text"] == "ישראל"
    assert others == [{"lacunae": []}] * 2


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory):
    """A BERT that has learned two sentences, with a tokenizer that keeps gershayim inside a word."""
    import torch
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "אמר", 'הקב"ה', "למשה", "רבי", "לתלמידיו", "##ים"]
    vocabulary = {word: id for id, word in enumerate(words)}
    BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.WhitespaceSplit(), decoders.WordPiece()
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    model = BertForMaskedLM(BertConfig(vocab_size=len(words), max_position_embeddings=16, **shape))
    inputs, labels = (
        torch.tensor([[2, 5, 6, 4, 3], [2, 5, 8, 4, 3]]),
        torch.tensor([[2, 5, 6, 7, 3], [2, 5, 8, 9, 3]]),
    )
    optimiser = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(300):
        optimiser.zero_grad()
        model(inputs, labels=labels).loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    return str(folder)


def test_an_encoder_from_a_folder_answers_from_the_context_and_obeys_the_letters(girsa, tiny_encoder):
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


def test_vectors_of_an_encoder_and_of_the_corpus_coexist(sample, add, rows, tiny_encoder):
    add("A", "1:1\tאמר רבי לתלמידיו")
    sample.run("embed")
    sample.run("embed", {"encoder": tiny_encoder})
    assert rows("SELECT count(DISTINCT model), count(DISTINCT vector_dims(vector)) FROM embeddings") == [(2, 2)]
    assert sample.similar("אמר רבי לתלמידיו", 1)[0]["similarity"] > 0.999
    assert sample.similar("יהי אור ויהי אור", 1, encoder="none")[0]["ref"].startswith("Gen")
