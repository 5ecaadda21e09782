"""`girsa demo`: a tour of the built-in analyzers on the bundled sample."""

import sys
from contextlib import suppress
from typing import Any, NamedTuple

lazy from girsa.cli.display import print_records
lazy from girsa.cli.following import follow
lazy from girsa.console.serving import serve
lazy from girsa.demo import demo_girsa, import_sample

_NEXT = """\
The sample is in a database of its own, so that it is never evidence for your texts.
Try, with --demo:
  girsa --demo restore 'משה קבל [?] מסיני ומסרה ליה[?]'
  girsa --demo sql "SELECT witness, ref, text, state FROM words WHERE state <> 'extant'"
  girsa --demo search 'על שלשה דברים'
  girsa --demo serve
  girsa --demo export synopsis --work Mishnah -o synopsis.html
Then, with your own texts:
  girsa import FILE --convention djd --collection mine
  girsa run restore --collection mine"""


class TourStep(NamedTuple):
    analyzer: str
    parameters: dict[str, Any]
    heading: str
    query: str
    works: tuple[str, ...] = ()


STEPS = [
    TourStep(
        "restore",
        {"encoder": "none"},
        "The first candidate for some lacunae, from the corpus alone:",
        """SELECT witness, ref, surviving, editor, candidate, probability, evidence
           FROM restorations WHERE rank = 1 AND length(surviving) > 1
           ORDER BY work, witness, ref, position LIMIT 10""",
    ),
    TourStep(
        "proofread",
        {},
        "Words for which a look-alike is far likelier:",
        """SELECT witness, ref, written, suggestion, probability FROM doubtful_readings
           ORDER BY witness, ref""",
    ),
    TourStep(
        "collate",
        {},
        "How the witnesses of each work align with its base:",
        """SELECT work, witness_a, witness_b, count(*) AS pairs,
                  count(*) FILTER (WHERE alignment = 'same') AS same
           FROM word_pairs GROUP BY 1, 2, 3 ORDER BY 1, 2, 3""",
    ),
    TourStep(
        "morphology",
        {},
        "Some analyses, learned from three annotated verses:",
        """SELECT ref, word, prefixes, lemma, pos, evidence FROM morphology
           WHERE witness = 'Scroll' AND ref = 'Gen 1:3' ORDER BY position""",
    ),
    TourStep(
        "variants",
        {},
        "A variant of each kind:",
        """SELECT DISTINCT ON (category, subcategory)
                  ref_a, word_a, witness_b, word_b, category, subcategory, reason
           FROM word_pairs WHERE category <> 'same'
           ORDER BY category, subcategory, work DESC, witness_b, number""",
    ),
    TourStep("stemma", {}, "The trees, as SQL has them:", "SELECT work, newick FROM stemmata"),
    TourStep(
        "reuse",
        {},
        "Parallels, leaving out other copies of the same place:",
        """SELECT witness, ref, source_witness, source_ref, kind, score FROM parallels
           WHERE kind <> 'copy' AND witness = 'Print' ORDER BY score DESC""",
    ),
    TourStep(
        "quotations",
        {},
        "Quotations of the Bible:",
        "SELECT witness, ref, text, verse FROM quotations ORDER BY witness",
    ),
    TourStep(
        "link-versions",
        {},
        "The verses that the Greek version translates:",
        "SELECT witness, ref, original_ref FROM version_links ORDER BY passage_id",
        ("Hebrew Bible",),
    ),
    TourStep(
        "embed",
        {},
        "The segments nearest to Micah 4 by their vectors:",
        """SELECT near.witness, near.ref, similarity
           FROM segments s, similar_segments(s.segment_id, 3) near WHERE s.ref = 'Mic 4:2'""",
    ),
    TourStep(
        "style",
        {},
        "The style of the manuscripts, learned from the two prints, "
        "which is far too little to trust:",
        """SELECT DISTINCT ON (witness) witness, ref, style_class, probability, evidence
           FROM style_scores WHERE rank = 1 AND witness <> 'Print' ORDER BY witness, segment_id""",
    ),
    TourStep(
        "lost",
        {"style_class": "mishnah"},
        "Passages in the style of the Mishnah that no other work of the sample has:",
        """SELECT witness, ref, words, probability, reasons FROM lost_candidates
           ORDER BY probability DESC LIMIT 3""",
        ("Pirkei Avot",),
    ),
]


def demo() -> None:
    """Run every analyzer on a small constructed sample, and show the results.

    In a terminal, it then serves them in the console.
    """
    girsa = demo_girsa()
    import_sample(girsa)
    print(
        "The sample is constructed: well-known ancient texts, with invented witnesses and damage."
    )
    print()
    for step in STEPS:
        run_id = girsa.start(step.analyzer, step.parameters, work=step.works)
        follow(girsa, [run_id], cancel_on_interrupt=True)
        print(f"\n{step.heading}")
        print_records(girsa.sql(step.query), json=False, if_none="There are none.")
        print()
    print(_NEXT)
    if sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(KeyboardInterrupt):
            serve(girsa, "127.0.0.1", port=0, url=None, tell=_announce)


def _announce(line: str) -> None:
    print(f"\n{line}\nCtrl-C ends it.", flush=True)
