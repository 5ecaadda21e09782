"""The lemmas, morphology and languages of a Text-Fabric dataset's words.

The ETCBC's "word" is a morpheme, so a word as it is written may be several nodes.
"""

from collections import Counter

from girsa.readers.text_fabric_features import FabricFolder, Feature
from girsa.text.builder import WordBuilder
from girsa.text.language import language_code
from girsa.text.letters import bare

_STEM_FEATURES = ("sp", "vt", "ps", "gn", "nu")
"""The part of speech, tense, person, gender and number."""
_SUFFIX_FEATURES = ("prs_ps", "prs_gn", "prs_nu")
"""The person, gender and number of a pronominal suffix."""
_NO_VALUE = {"", "NA", "unknown", "absent", "n/a"}
_LEXEME_ENDINGS = "/[="
"""With these the ETCBC tells nouns, verbs and homonyms apart."""

_LONGEST_LANGUAGE_CODE = 3


class FabricGrammar:
    def __init__(self, folder: FabricFolder) -> None:
        self._lexemes = folder.optional("lex_utf8", "lemma", "lex")
        self._has_hebrew_lexemes = folder.has("lex_utf8")
        self._stem_tags = [folder.optional(name) for name in _STEM_FEATURES]
        if not folder.has("sp"):
            self._stem_tags = [folder.optional("morph", "morpho", "pos")]
        self._suffix_tags = [folder.optional(name) for name in _SUFFIX_FEATURES]

        self._languages = folder.optional("language", "lang")
        counts = Counter(self._languages.values())
        codes = {name: language_code(name) for name in counts}
        self._codes = {
            name: code for name, code in codes.items() if 0 < len(code) <= _LONGEST_LANGUAGE_CODE
        }
        self.language = next((self._codes.get(name) for name, _ in counts.most_common(1)), None)
        """That of most words, if the dataset says."""

    def annotate(self, builder: WordBuilder, index: int, nodes: list[int]) -> None:
        """A word's lemma and morphology are those of its morphemes, with slashes between."""
        language = self._codes.get(self._languages.get(nodes[-1], ""))
        builder.annotate(
            index,
            lemma="/".join(map(self._lemma, nodes)).strip("/") or None,
            morphology="/".join(map(self._morphology, nodes)).strip("/") or None,
            language=None if language == self.language else language,
        )

    def _lemma(self, node: int) -> str:
        lexeme = self._lexemes.get(node, "")
        return (bare(lexeme) if self._has_hebrew_lexemes else lexeme).strip(_LEXEME_ENDINGS)

    def _morphology(self, node: int) -> str:
        stem = _joined_tags(self._stem_tags, node)
        suffix = _joined_tags(self._suffix_tags, node)
        return f"{stem}/prs.{suffix}" if suffix else stem


def _joined_tags(features: list[Feature], node: int) -> str:
    tags = []
    for feature in features:
        tag = feature.get(node, "")
        if tag not in _NO_VALUE:
            tags.append(tag)
    return ".".join(tags)
