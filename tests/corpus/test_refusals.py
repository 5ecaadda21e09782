"""A caller can tell why something was refused without reading the message."""

import pickle

import pytest

from girsa import Selection
from girsa.corpus.editing.correcting import PassageWasChanged, correct
from girsa.corpus.editing.records import NameTaken, rename_work
from girsa.corpus.editing.removing import WouldLoseCorrections, remove_witnesses
from girsa.corpus.importing.refusals import (
    CorrectedPassage,
    LacksCorrections,
    LacksPassages,
    NoSuchWitnessInFile,
    PassageLoss,
    RivalFiles,
    SecondFolderOfPages,
    WouldReplace,
)
from girsa.corpus.selection import UnknownName

VERSES = "1:1\tויען הזקן את בנו\n1:2\tקום רד אל הנחל\n1:3\tומלא את הכדים מים"
PAGE = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Layout><Page><PrintSpace>
          <TextBlock><TextLine><String CONTENT="{}"/></TextLine></TextBlock>
          </PrintSpace></Page></Layout></alto>"""


def test_a_refused_file_says_what_would_allow_it(girsa, add, write, connection):
    add("A", VERSES)
    copy = write("copy.txt", VERSES.replace("הנחל", "העין"))
    (refusal,) = girsa.import_files(copy, work="W", witness="A").errors
    assert isinstance(refusal, WouldReplace)
    assert (refusal.option, refusal.siglum, refusal.path) == ("replace", "A", copy)
    assert refusal.stored_file.name == "A.txt"
    assert "--replace" in str(refusal)
    assert "--" not in refusal.problem

    unpickled = pickle.loads(pickle.dumps(refusal))
    assert type(unpickled) is WouldReplace
    assert vars(unpickled) == vars(refusal)

    shortened = write("W/A.txt", VERSES.splitlines()[0])
    (refusal,) = girsa.import_files(shortened).errors
    assert isinstance(refusal, LacksPassages)
    assert refusal.option == "withdraw"
    assert refusal.losses == [PassageLoss("A", lost=2, before=3)]

    correct(connection, 2, 1, "קום לך אל הנחל", "me", None)
    (refusal,) = girsa.import_files(shortened).errors
    assert isinstance(refusal, LacksCorrections)
    assert refusal.option == "discard_corrections"
    assert refusal.passages == [CorrectedPassage("A", "1:2", author="me")]


def test_a_file_that_needs_another_siglum_says_which_is_at_fault(girsa, write):
    table = write("table.csv", "ref,A,B\n1:1,ויען הזקן,ויען האיש\n")
    (refusal,) = girsa.import_files(table, witness="C").errors
    assert isinstance(refusal, NoSuchWitnessInFile)
    assert refusal.sigla == ["A", "B"]

    first = write("a/frag.txt", "Gen 1:1\tבראשית")
    second = write("b/frag.txt", "Exod 1:1\tואלה")
    (refusal,) = girsa.import_files(first, second).errors
    assert isinstance(refusal, RivalFiles)
    assert (refusal.siglum, refusal.other_file, refusal.path) == ("frag", first, second)

    girsa.import_files(write("a/Codex/1r.xml", PAGE.format("ויען הזקן")))
    (refusal,) = girsa.import_files(write("b/Codex/5r.xml", PAGE.format("קום רד"))).errors
    assert isinstance(refusal, SecondFolderOfPages)
    assert refusal.siglum == "Codex"


def test_refused_edits_and_selections_carry_their_facts(add, edit, connection):
    add("A", VERSES)
    add("B", VERSES)
    add("A", VERSES, work="X")
    correct(connection, 1, 1, "ויען האיש את בנו", "me", None)

    with pytest.raises(PassageWasChanged) as changed:
        correct(connection, 1, 1, "ויען הנער את בנו", "you", None)
    assert (changed.value.author, changed.value.revision) == ("me", 2)

    with pytest.raises(WouldLoseCorrections) as loss:
        remove_witnesses(connection, [1])
    assert loss.value.count == 1

    with pytest.raises(NameTaken, match="has a witness 'B' already"):
        edit(1, siglum="B")
    with pytest.raises(NameTaken) as taken:
        rename_work(connection, "W", "X")
    assert taken.value.name == "X"

    with pytest.raises(UnknownName) as unknown:
        Selection(witnesses=["C"]).scope(connection)
    assert (unknown.value.kind, unknown.value.name) == ("witness", "C")
    assert unknown.value.suggestions == ["A", "B"]
