import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoTokenizer, MegatronBertConfig, MegatronBertForMaskedLM, pipeline
from typer.testing import CliRunner

from girsa import GirsaError
from girsa_analyzers.encoder import loading
from girsa_analyzers.encoder.vocabulary import Vocabulary
from girsa_training import model_command
from girsa_training.encoder import prepare_folder, train_encoder
from girsa_training.pretraining.folder import PretrainingFolder
from girsa_training.pretraining.loop import pretrain
from girsa_training.pretraining.recipe import read_recipe
from girsa_training.pretraining.sequences import Sequences
from girsa_training.pretraining.tokenizer import train_tokenizer


def girsa_model(*arguments):
    """Runs `girsa model` in this process, which has imported torch already."""
    result = CliRunner().invoke(model_command.app, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_the_tokenizer_keeps_abbreviations_whole_after_a_round_trip_through_transformers(tmp_path):
    word_counts = dict.fromkeys(['הקב"ה', "אומ'", "ה'ק'ב'ה'", "אמר", "שלום"], 5)
    vocabulary = train_tokenizer(word_counts, size=200)
    vocabulary.save(tmp_path)
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    text = "אָמַר הקב״ה \"שלום\" [GAP] אומ׳ ה'ק'ב'ה' [ONEGAP]"
    tokens = ["אמר", 'הקב"ה', '"', "שלום", '"', "[GAP]", "אומ'", "ה'ק'ב'ה'", "[ONEGAP]"]
    encoding = vocabulary.tokenizer.encode(text)
    assert encoding.tokens == ["[CLS]", *tokens, "[SEP]"]
    assert AutoTokenizer.from_pretrained(tmp_path)(text).input_ids == encoding.ids


def test_the_papers_schedule_warms_up_across_two_phases_and_decays_as_a_square_root():
    recipe = read_recipe("paper")
    first, second, _ = recipe.phases
    assert first.rate_at(first.steps - 1, recipe.power) == pytest.approx(6e-5)
    rates = [second.rate_at(step, recipe.power) for step in range(second.steps)]
    peak = int(np.argmax(rates))
    assert rates[0] == pytest.approx(6e-5, rel=0.05)
    assert rates[peak] == pytest.approx(6e-3)
    assert rates[peak + (second.steps - peak) * 3 // 4] == pytest.approx(3e-3, rel=0.01)


@pytest.mark.parametrize(("most", "steps"), [(2, [1, 1]), (3, [1, 1, 1]), (20, [3, 9, 8])])
def test_a_shortened_recipe_keeps_its_phases_in_proportion(most, steps):
    assert [phase.steps for phase in read_recipe("paper").shortened(most).phases] == steps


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
    plan = tiny(20, masked=0.9)
    folder = PretrainingFolder(tmp_path / "run")
    prepare_folder(girsa, plan, folder.path, print)
    sequences = Sequences.load(folder.path)
    vocabulary = Vocabulary.load(folder.start)

    def text_of(tokens):
        return vocabulary.tokenizer.decode(list(tokens), skip_special_tokens=False)

    learned = [text_of(sequences.tokens[start:end]) for start, end, _ in sequences.spans]
    assert learned == [line.replace("[המעין]", "[ONEGAP]").replace("[...]", "[GAP]")]
    assert folder.read("data")["dropped"] == {"duplicate": 2, "mostly gaps": 1, "too few words": 1}
    assert [testable for _, testable in folder.read("held_out")] == [[], [0, 1, 2, 3]]
    masked_words = set()
    for step in range(20):
        (sequence,) = sequences.batch(plan.recipe, step, vocabulary)
        masked_words.update(text_of([token]) for token in sequence.answers)
    assert masked_words == {word for word in line.split() if word.isalpha()}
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
    query = "SELECT candidate, evidence LIKE '%%tiny gives%%' FROM restorations WHERE rank = 1"
    assert rows(query) == [("הגן", True)]

    girsa_model("export", "tiny", tmp_path / "out")
    fill_mask = pipeline("fill-mask", str(tmp_path / "out"))
    assert fill_mask("הלך המלך אל [MASK] א' ירד הגשם")[0]["token_str"] == "הגן"
    assert fill_mask.tokenizer.tokenize('אמר הקב"ה למשה') == ["אמר", 'הקב"ה', "למשה"]

    girsa_model("add", "copy", tmp_path / "out")
    girsa_model("remove", "tiny")
    stored = rows("SELECT name, kind, scores FROM models")
    assert stored == [("copy", "encoder", model.details["scores"])]


def test_a_killed_run_resumes_to_the_very_same_weights(girsa, sayings, tiny, tiny_options):
    settings = {"dropout": 0.1, "checkpoint_seconds": 0}
    command = [sys.executable, "-m", "girsa", "train", "encoder", *tiny_options]
    command += ["--name=cut", "--hold-out=C", "--max-steps=30"]
    command += [f"--set={name}={value}" for name, value in settings.items()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("step 5 of 30" in line for line in process.stderr)
        process.kill()
    with pytest.raises(GirsaError, match="unfinished run named 'cut' has other settings"):
        train_encoder(girsa, tiny(31, **settings), "cut")
    reports = []
    resumed = train_encoder(girsa, tiny(30, **settings), "cut", tell=reports.append)
    assert reports[0].startswith("Resuming after step")
    uninterrupted = train_encoder(girsa, tiny(30, **settings), "whole")
    assert resumed.details["digest"] == uninterrupted.details["digest"]


def weights_in(folder):
    tensors = load_file(folder / "model.safetensors")
    return torch.cat([tensors[name].flatten() for name in sorted(tensors)])


def test_two_processes_without_a_database_agree_with_one(
    girsa, sayings, tiny, tmp_path, monkeypatch
):
    plan = tiny(4, dropout=0.1, tokens_at_once=120)
    # A batch of one sequence leaves the second process with nothing to do.
    plan.recipe.phases[0].batch = 1
    one = PretrainingFolder(tmp_path / "one")
    two = PretrainingFolder(tmp_path / "two")
    for folder in (one, two):
        prepare_folder(girsa, plan, folder.path, print)
    pretrain(one, print)

    monkeypatch.setenv("GIRSA_DATABASE_URL", "none")
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    command += ["--standalone", "--local-addr=127.0.0.1"]
    command += ["-m", "girsa_training.pretraining", two.path]
    assert "2 × " in subprocess.run(command, capture_output=True, text=True, check=True).stderr
    moved = (weights_in(one.model) - weights_in(one.start)).norm()
    apart = (weights_in(one.model) - weights_in(two.model)).norm()
    assert apart < moved / 20


def test_continuing_from_an_encoder_keeps_what_it_knows(girsa, encoder, tiny):
    plan = tiny(3, rate=1e-5, start_rate=0).model_copy(update={"start": "tiny"})
    scores = train_encoder(girsa, plan, "adapted").details["scores"]
    assert scores["top 10"] == pytest.approx(encoder.details["scores"]["top 10"], abs=2)
    capped = read_recipe("paper", {"continued_rate": 1e-4}, continued=True)
    assert max(phase.rate for phase in capped.phases) == 1e-4
    with pytest.raises(GirsaError, match="A cannot be held out"):
        train_encoder(girsa, plan.model_copy(update={"hold_out": ["A"]}), "leaky")


def change_configuration(folder, **changes):
    file = folder / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def test_a_model_that_brings_code_does_not_get_it_run(encoder, girsa, tmp_path):
    folder = tmp_path / "model"
    girsa_model("export", "tiny", folder)
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    own_classes = {"AutoConfig": "own.Config", "AutoModelForMaskedLM": "own.Model"}
    change_configuration(folder, model_type="own", auto_map=own_classes)
    with pytest.raises(GirsaError, match="does not load"):
        girsa.restore("אמר רבי [?]", encoder=str(folder))
    assert not (tmp_path / "ran").exists()


def test_a_model_without_fused_attention_loads_whatever_attention_it_asks_for(tmp_path):
    shape = {"hidden_size": 8, "num_attention_heads": 1, "num_hidden_layers": 1}
    config = MegatronBertConfig(vocab_size=10, intermediate_size=8, **shape)
    MegatronBertForMaskedLM(config).save_pretrained(tmp_path)
    change_configuration(tmp_path, attn_implementation="no_such_attention")
    assert isinstance(loading.load(tmp_path), MegatronBertForMaskedLM)
