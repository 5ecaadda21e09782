import resource
import zipfile
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from girsa import GirsaError
from girsa.readers import formats
from girsa.readers.document import LARGEST_FILE, Options
from girsa.text.conventions import convention, convention_names
from girsa.text.markup import parse

SIGNS = [
    *"אבםו[]{}<>^().?◦…/\\+-'\" \t\n,;:1a\u05af\u05b8\u200f⟪⸌⸍",
    "[?]",
    "ca. 5",
    "...",
    "vacat",
    "ref",
    "text",
]
TEXT = st.lists(st.sampled_from(SIGNS), max_size=30).map("".join)
TAGS = "ab w gap supplied add del choice abbr expan lb pb unclear quote note verse seg"
TAGS += " osisText Page TextBlock TextLine String TextRegion"
ATTRIBUTES = st.dictionaries(
    st.sampled_from(
        ["n", "quantity", "extent", "hand", "atLeast", "osisID", "CONTENT", "lemma", "break"]
    ),
    st.sampled_from(["", "1", "no", "-3", "9" * 30, "א]", "Gen.1.1", "²"]),
    max_size=2,
).map(lambda own: "".join(f' {name}="{value}"' for name, value in own.items()))
XML = st.recursive(
    st.sampled_from(["אב", " ", "ם ", "\n", "?"]),
    lambda inner: st.builds(
        "<{0}{1}>{2}</{0}>".format,
        st.sampled_from(TAGS.split()),
        ATTRIBUTES,
        st.lists(inner, max_size=4).map("".join),
    ),
)
JSON = st.recursive(
    st.sampled_from(['"אב [ג"', "null", "1", '""']),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda own: f"[{','.join(own)}]")
        | st.dictionaries(
            st.sampled_from(
                ["text", "witnesses", "table", "id", "t", "content", "tokens", "schema"]
            ),
            inner,
        ).map(lambda own: "{" + ",".join(f'"{key}":{value}' for key, value in own.items()) + "}")
    ),
)
FILES = st.one_of(
    st.tuples(st.sampled_from(["text", "table", "docx"]), TEXT),
    st.tuples(
        st.sampled_from(["tei", "osis", "alto", "page"]),
        XML.map("<TEI><text><body><Page>{}</Page></body></text></TEI>".format),
    ),
    st.tuples(st.sampled_from(["sefaria", "collatex"]), JSON),
)


@given(TEXT, st.sampled_from(convention_names()))
def test_any_line_is_refused_or_gives_well_formed_words(line, name):
    with suppress(GirsaError):
        assert all(
            word.signs and len(word.marks) in (0, len(word.signs))
            for word in parse(line, convention(name))
        )


@settings(max_examples=600, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(file=FILES, name=st.sampled_from([None, *convention_names()]))
def test_any_file_is_refused_or_gives_well_formed_words(write, file, name):
    format, content = file
    with suppress(GirsaError):
        for document in formats.read(write("file", content), format, Options(name)).documents:
            assert all(word.signs for passage in document.passages for word in passage.words)


def test_input_past_the_limits_is_refused_under_a_cap_on_memory(girsa, cli, write, tmp_path):
    with write("in/large.txt", "").open("r+b") as file:
        file.truncate(LARGEST_FILE + 1)
    with zipfile.ZipFile(
        tmp_path / "in/bomb.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("word/document.xml", bytes(LARGEST_FILE + 1))
    write("in/long.txt", "[א " * 400_000)
    write("in/deep.json", '{"text": ' + "[" * 100_000)
    write("in/deep.xml", "<TEI>" + "<add>" * 100_000)
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    write("in/laughs.xml", f'<!DOCTYPE TEI [<!ENTITY e0 "אב">{entities}]><TEI>&e9;</TEI>')
    capped = cli(
        "import",
        tmp_path / "in",
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**29,) * 2),
    )
    causes = [
        "unpacks to more",
        "nested deeper",
        "depth",
        "limit of 256 MB",
        "amplification",
        "longer than the limit",
    ]
    for cause, line in zip(causes, sorted(capped.stderr.splitlines()), strict=True):
        assert cause in line, capped.stderr


@pytest.mark.parametrize(
    "line",
    ["[" * 50_000, "א" * 200_000, ". " * 100_000, "[א]" * 30_000, "- " * 100_000, "א..." * 20_000],
    ids=lambda line: line[:4],
)
@pytest.mark.parametrize("name", ["djd", "leiden", "geniza"])
def test_a_long_line_of_one_sign_is_read_or_refused(line, name):
    with suppress(GirsaError):
        assert sum(len(word.signs) for word in parse(line, convention(name))) <= 2 * len(line)
