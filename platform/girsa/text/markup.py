"""Reads one line of a transcription under a convention."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from girsa.errors import InputError
from girsa.text.builder import WordBuilder
from girsa.text.conventions import ASIDE, Bracket, Convention
from girsa.text.letters import INVISIBLE, LETTER, bare
from girsa.text.word import RESTORED, Word

_INVISIBLE = re.compile(f"[{INVISIBLE}]")


@dataclass(slots=True)
class _Token:
    kind: str
    text: str
    bracket: Bracket | None = None
    paired: bool = False


def _tokens(line: str, convention: Convention) -> list[_Token]:
    """The line as text and signs, with each bracket known as opening or closing, paired or not."""
    line = _INVISIBLE.sub("", line)
    tokens: list[_Token] = []
    opened: dict[Bracket, list[_Token]] = {}
    at = 0
    while match := convention.signs.search(line, at):
        if match.start() > at:
            tokens.append(_Token("text", line[at : match.start()]))
        token = _Token(match.lastgroup or "", match[0])
        if token.kind == "undefined":
            raise InputError(f"the {convention.name} convention gives no meaning to {token.text!r}")
        if token.kind == "bracket":
            _pair(token, convention, opened)
        tokens.append(token)
        at = match.start() + len(token.text)
    return [*tokens, _Token("text", line[at:])]


def _pair(token: _Token, convention: Convention, opened: dict[Bracket, list[_Token]]) -> None:
    # The innermost open bracket closes first, so that in [[א[ב]]] the last three signs are ] and ]].
    closable = [b for b, stack in opened.items() if stack and token.text.startswith(b.closing)]
    if closable:
        bracket = closable[-1]
        opened[bracket].pop().paired = token.paired = True
        token.kind, token.text = "close", bracket.closing
    else:
        bracket = next(b for b in convention.brackets if token.text in (b.opening, b.closing))
        token.kind = "open" if token.text == bracket.opening else "close"
        if token.kind == "open":
            opened[bracket] = [*opened.pop(bracket, [])[-8:], token]
    token.bracket = bracket


def _balanced(tokens: list[_Token], convention: Convention) -> Iterator[_Token]:
    """Gives each stray bracket its meaning: the edge of a tear, or a mark that runs to the line's end."""
    if convention.stray_brackets_are_punctuation:
        yield from (_Token("text", " ") if t.bracket and not t.paired else t for t in tokens)
        return
    first = {t.bracket: t for t in reversed(tokens) if t.bracket}
    last = {t.bracket: t for t in tokens if t.bracket}
    for bracket, token in first.items():
        if token.kind == "close":
            token.paired = True
            yield _Token("open", "", bracket)
    for token in tokens:
        if not token.bracket or token.paired or (token.kind == "open" and token is last[token.bracket]):
            yield token
        elif token.bracket.mark == RESTORED:
            yield _Token("gap", "")
        else:
            raise InputError(f"{token.text!r} has no partner, and its reach cannot be told")
    for bracket, token in last.items():
        if token.kind == "open":
            yield _Token("close", "", bracket)


def parse(line: str, convention: Convention) -> list[Word]:
    builder = WordBuilder(convention.doubt)
    if not convention.signs.search(line):
        builder.write(line)
        return builder.take()
    inside: list[Bracket] = []
    empty = False  # nothing stands in the open lacuna so far
    for token in _balanced(_tokens(line, convention), convention):
        if token.bracket:
            if token.bracket.mark == RESTORED:
                if token.kind == "close" and empty:
                    builder.gap()
                empty = token.kind == "open"
            (inside.append if token.kind == "open" else inside.remove)(token.bracket)
            builder.marks = sum({bracket.mark for bracket in inside})
        elif builder.marks & ASIDE:
            # A letter or two is rejected from within a word; anything longer stands between words.
            if len(bare(token.text)) > 2:
                builder.split()
        elif token.kind == "text":
            if not empty or LETTER.search(token.text):
                builder.write(token.text)
                empty = False
        elif token.kind == "doubt_after":
            builder.doubt_last_word()
        elif token.kind == "ignored":
            builder.split()
        else:
            empty = False
            if token.kind == "illegible":
                builder.illegible(len(token.text))
            elif token.kind == "lost_word":
                builder.lost_word()
            else:
                builder.gap()
    return builder.take()


def open_restorations(line: str, convention: Convention) -> tuple[bool, bool] | None:
    """Whether restored letters run in from the line's start, and out at its end. None without brackets."""
    tokens = _tokens(line, convention)
    places = [at for at, token in enumerate(tokens) if token.bracket and token.bracket.mark == RESTORED]
    if not places:
        return None

    def has_letters(stretch: list[_Token]) -> bool:
        return any(token.kind == "text" and LETTER.search(token.text) for token in stretch)

    return (
        tokens[places[0]].kind == "close" and has_letters(tokens[: places[0]]),
        tokens[places[-1]].kind == "open" and has_letters(tokens[places[-1] :]),
    )
