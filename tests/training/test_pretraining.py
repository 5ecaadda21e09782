import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoTokenizer, pipeline

from girsa import GirsaError
from girsa_analyzers.encoder.vocabulary import Vocabulary
from girsa_training.encoder import prepare_folder, train_encoder
from girsa_training.pretraining.folder import Folder
from girsa_training.pretraining.loop import pretrain
from girsa_training.pretraining.recipe import read_recipe
from girsa_training.pretraining.sequences import Sequences
from girsa_training.pretraining.tokenizer import train_tokenizer


def test_the_tokenizer_keeps_abbreviations_whole_after_a_round_trip_through_transformers(tmp_path):
    vocabulary = train_tokenizer(
        dict.fromkeys(['הקב"ה', "אומ'", "ה'ק'ב'ה'", "אמר", "שלום"], 5), 200
    )
    vocabulary.save(tmp_path)
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    text = "אָמַר הקב״ה \"שלום\" [GAP] אומ׳ ה'ק'ב'ה' [ONEGAP]"
    tokens = ["אמר", 'הקב"ה', '"', "שלום", '"', "[GAP]", "אומ'", "ה'ק'ב'ה'", "[ONEGAP]"]
    assert vocabulary.tokenizer.encode(text).tokens == ["[CLS]", *tokens, "[SEP]"]
    assert (
        AutoTokenizer.from_pretrained(tmp_path)(text).input_ids
        == vocabulary.tokenizer.encode(text).ids
    )


def test_the_papers_schedule_warms_up_across_two_phases_and_decays_as_a_square_root():
    recipe = read_recipe("paper")
    first, second, _ = recipe.phases
    assert first.rate_at(first.steps - 1, recipe.power) == pytest.approx(6e-5)
    rates = [second.rate_at(step, recipe.power) for step in range(second.steps)]
    peak = int(np.argmax(rates))
    assert (rates[0], rates[peak]) == (pytest.approx(6e-5, rel=0.05), pytest.approx(6e-3))
    assert rates[peak + (second.steps - peak) * 3 // 4] == pytest.approx(3e-3, rel=0.01)
    assert [[phase.steps for phase in recipe.shortened(most).phases] for most in (2, 3, 20)] == [
        [1, 1],
        [1, 1, 1],
        [3, 9, 8],
    ]


def test_a_bad_recipe_names_its_fault(write):
    with pytest.raises(GirsaError, match="layer cannot be set here; the choices are vocabulary"):
        read_recipe("small", {"layer": 2})
    with pytest.raises(GirsaError, match="is not TOML"):
        read_recipe(str(write("r.toml", "layers: 2")))


def test_only_whole_words_of_ink_are_learned_and_no_text_twice(girsa, add, tiny, tmp_path):
    line = "הלך האיש אל [המעין] ושתה מים רבים ושב אל ביתו [...] בשלום ושמח מאד"
    secret = "אלה דברי הסופר אשר כתב בסתר ולא ראה אותם איש"
    add("A", f"1:1\t{line}\n3:1\tשתי מלים\n5:1\tרק [?] [?] שלש [?] [?] מלים [?]\n7:1\t{secret}")
    add("B", f"1:1\t{line}", kind="edition")
    add("C", f"1:1\t{secret}\n3:1\tמלה נדירה בלבד כאן")
    prepare_folder(girsa, plan := tiny(20, masked=0.9), folder := tmp_path / "run", print)
    sequences, vocabulary = Sequences.load(folder), Vocabulary.load(folder / "start")

    def text(ids):
        return vocabulary.tokenizer.decode(list(ids), skip_special_tokens=False)

    assert [text(sequences.tokens[start:end]) for start, end, _ in sequences.spans] == [
        line.replace("[המעין]", "[ONEGAP]").replace("[...]", "[GAP]")
    ]
    assert Folder(folder).read("data")["dropped"] == {
        "duplicate": 2,
        "mostly gaps": 1,
        "too few words": 1,
    }
    assert [tested for _, tested in Folder(folder).read("held_out")] == [[], [0, 1, 2, 3]]
    masked = {
        text([id])
        for step in range(20)
        for id in sequences.batch(plan.recipe, step, vocabulary)[0].answers
    }
    assert masked == {word for word in line.split() if word.isalpha()}
    assert not {"המעין", "נדירה"} & set(vocabulary.whole_words.values())


def test_a_trained_encoder_serves_workers_and_exports_to_transformers(
    girsa, sayings, tiny, add, rows, cli, tmp_path
):
    model = train_encoder(girsa, tiny(700, hidden=64, rate=0.012), "tiny")
    assert model.details["scores"]["top 1"] > 80
    assert model.details["data"]["held_out"] == [["W", "C"]]
    add("D", "הלך המלך אל [?] נתן להם לחם", work="X")
    cli("model", "use", "tiny")
    girsa.run("restore", work="X")
    assert rows(
        "SELECT candidate, evidence LIKE '%%tiny gives%%' FROM restorations WHERE rank = 1"
    ) == [("הגן", True)]
    cli("model", "export", "tiny", tmp_path / "out")
    fill = pipeline("fill-mask", str(tmp_path / "out"))
    assert fill("הלך המלך אל [MASK] א' ירד הגשם")[0]["token_str"] == "הגן"
    assert fill.tokenizer.tokenize('אמר הקב"ה למשה') == ["אמר", 'הקב"ה', "למשה"]
    cli("model", "add", "copy", tmp_path / "out")
    cli("model", "remove", "tiny")
    assert rows("SELECT name, kind, scores FROM models") == [
        ("copy", "encoder", model.details["scores"])
    ]


def test_a_killed_run_resumes_to_the_very_same_weights(
    girsa, sayings, tiny, tiny_options, rows, eventually
):
    settings = {"dropout": 0.1, "checkpoint_seconds": 0}
    options = [*tiny_options, *(f"--set={name}={value}" for name, value in settings.items())]
    command = [
        sys.executable,
        "-m",
        "girsa",
        "train",
        "encoder",
        "--name=cut",
        "--hold-out=C",
        "--max-steps=30",
    ]
    with subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True) as process:
        assert any("step 5 of 30" in line for line in process.stderr)
        process.kill()
    with pytest.raises(GirsaError, match="unfinished run named 'cut' has other settings"):
        train_encoder(girsa, tiny(31, **settings), "cut")
    said = []
    resumed = train_encoder(girsa, tiny(30, **settings), "cut", tell=said.append)
    assert said[0].startswith("Resuming after step")
    assert (
        resumed.details["digest"]
        == train_encoder(girsa, tiny(30, **settings), "whole").details["digest"]
    )


def test_two_processes_without_a_database_agree_with_one(
    girsa, sayings, tiny, tmp_path, monkeypatch
):
    for name in ("one", "two"):
        prepare_folder(girsa, tiny(4, dropout=0.1, tokens_at_once=120), tmp_path / name, print)
    pretrain(Folder(tmp_path / "one"), print)
    monkeypatch.setenv("GIRSA_DATABASE_URL", "none")
    launch = [
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--nproc-per-node=2",
    ]
    command = [sys.executable, "-m", *launch, "-m", "girsa_training.pretraining", tmp_path / "two"]
    assert "2 × " in subprocess.run(command, capture_output=True, text=True, check=True).stderr
    start, one, two = (
        load_file(tmp_path / at / "model.safetensors")
        for at in ("one/start", "one/model", "two/model")
    )
    moved, apart = (
        torch.cat([(own[name] - one[name]).flatten() for name in one]).norm()
        for own in (start, two)
    )
    assert apart < moved / 20


def test_continuing_from_an_encoder_keeps_what_it_knows(girsa, encoder, tiny):
    plan = tiny(3, rate=1e-5, start_rate=0).model_copy(update={"start": "tiny"})
    scores = train_encoder(girsa, plan, "adapted").details["scores"]
    assert scores["top 10"] == pytest.approx(encoder.details["scores"]["top 10"], abs=2)
    assert (
        max(
            phase.rate
            for phase in read_recipe("paper", {"continued_rate": 1e-4}, continued=True).phases
        )
        == 1e-4
    )
    with pytest.raises(GirsaError, match="A cannot be held out"):
        train_encoder(girsa, plan.model_copy(update={"hold_out": ["A"]}), "leaky")


def test_a_model_that_brings_code_does_not_get_it_run(encoder, girsa, cli, tmp_path):
    cli("model", "export", "tiny", folder := tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    own = {
        "model_type": "own",
        "auto_map": {"AutoConfig": "own.Config", "AutoModelForMaskedLM": "own.Model"},
    }
    (folder / "config.json").write_text(json.dumps(config | own))
    with pytest.raises(GirsaError, match="does not load"):
        girsa.restore("אמר רבי [?]", encoder=str(folder))
    assert not (tmp_path / "ran").exists()
