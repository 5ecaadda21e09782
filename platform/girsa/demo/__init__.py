"""The bundled sample, in a database of its own so that constructed texts never count as evidence."""

from importlib.resources import as_file, files
from typing import Any, NamedTuple

from girsa.api import Girsa
from girsa.db.database import connect, value
from girsa.db.server import LocalServer
from girsa.settings import Settings


class Step(NamedTuple):
    analyzer: str
    parameters: dict[str, Any]
    heading: str
    query: str
    works: tuple[str, ...] = ()


STEPS = [
    Step(
        "restore",
        {"encoder": "none"},
        "The first candidate for some lacunae, from the corpus alone:",
        """SELECT witness, ref, surviving, editor, candidate, probability, evidence FROM restorations
           WHERE rank = 1 AND length(surviving) > 1 ORDER BY work, witness, ref, position LIMIT 10""",
    ),
    Step(
        "proofread",
        {},
        "Words for which a look-alike is far likelier:",
        "SELECT witness, ref, written, suggestion, probability FROM doubtful_readings ORDER BY witness, ref",
    ),
    Step(
        "collate",
        {},
        "How the witnesses of each work align with its base:",
        """SELECT work, witness_a, witness_b, count(*) AS pairs, count(*) FILTER (WHERE alignment = 'same') AS same
           FROM word_pairs GROUP BY 1, 2, 3 ORDER BY 1, 2, 3""",
    ),
    Step(
        "morphology",
        {},
        "Some analyses, learned from three annotated verses:",
        """SELECT ref, word, prefixes, lemma, pos, evidence FROM morphology
           WHERE witness = 'Scroll' AND ref = 'Gen 1:3' ORDER BY position""",
    ),
    Step(
        "variants",
        {},
        "A variant of each kind:",
        """SELECT DISTINCT ON (category, subcategory) ref_a, word_a, witness_b, word_b, category, subcategory, reason
           FROM word_pairs WHERE category <> 'same' ORDER BY category, subcategory, work DESC, witness_b, number""",
    ),
    Step("stemma", {}, "The trees, as SQL has them:", "SELECT work, newick FROM stemmata"),
    Step(
        "reuse",
        {},
        "Parallels, leaving out other copies of the same place:",
        """SELECT witness, ref, source_witness, source_ref, kind, score FROM parallels
           WHERE kind <> 'copy' AND witness = 'Print' ORDER BY score DESC""",
    ),
    Step(
        "quotations",
        {},
        "Quotations of the Bible:",
        "SELECT witness, ref, text, verse FROM quotations ORDER BY witness",
    ),
    Step(
        "embed",
        {},
        "The segments nearest to Micah 4 by their vectors:",
        """SELECT near.witness, near.ref, similarity
           FROM segments s, similar_segments(s.segment_id, 3) near WHERE s.ref = 'Mic 4:2'""",
    ),
    Step(
        "style",
        {},
        "The style of the manuscripts, learned from the two prints, which is far too little to trust:",
        """SELECT DISTINCT ON (witness) witness, ref, style_class, probability, evidence FROM style_scores
           WHERE rank = 1 AND witness <> 'Print' ORDER BY witness, segment_id""",
    ),
    Step(
        "lost",
        {"style_class": "mishnah"},
        "Passages in the style of the Mishnah that no other work of the sample has:",
        "SELECT witness, ref, words, probability, reasons FROM lost_candidates ORDER BY probability DESC LIMIT 3",
        ("Pirkei Avot",),
    ),
]


def demo_url() -> str:
    url = LocalServer(Settings().home).start()
    with connect(url) as connection:
        connection.execute("SELECT pg_advisory_lock(hashtext('girsa demo'))")
        if not value(connection, "SELECT true FROM pg_database WHERE datname = 'girsa_demo'"):
            connection.execute("CREATE DATABASE girsa_demo")
    return f"{url}_demo"


def demo_girsa() -> Girsa:
    return Girsa(demo_url())


def import_sample(girsa: Girsa) -> None:
    with as_file(files("girsa.demo") / "sample") as folder:
        for error in girsa.import_files(manifest=folder / "sample.tsv", replace=True).errors:
            raise error
