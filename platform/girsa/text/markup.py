"""Reads one line of a transcription under a convention."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from girsa.errors import InputError
from girsa.text.builder import WordBuilder
from girsa.text.conventions import ASIDE, Bracket, Convention
from girsa.text.letters import INVISIBLE, LETTER, WORD_CHARACTERS, bare
from girsa.text.word import RESTORED, Word

_MOST_LINES = 30
_WRITING = re.compile(f"[{WORD_CHARACTERS}]")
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
        if not token.text:
            raise InputError(f"a sign of the {convention.name} convention matches nothing at all")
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
    tokens = [
        t for t in tokens if t.paired or t.text not in convention.dividers or t.kind == "text"
    ]
    first = {t.bracket: t for t in reversed(tokens) if t.bracket}
    last = {t.bracket: t for t in tokens if t.bracket}
    for bracket, token in first.items():
        if token.kind == "close":
            token.paired = True
            yield _Token("open", "", bracket)
    for token in tokens:
        if (
            not token.bracket
            or token.paired
            or (token.kind == "open" and token is last[token.bracket])
        ):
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
            if not empty or _WRITING.search(token.text):
                builder.write(token.text)
                empty = False
        elif token.kind == "doubt_after":
            builder.doubt_last_word()
        elif token.kind != "ignored":
            empty = False
            if token.text == "." and builder.after_final_letter:
                builder.split()  # a full stop
            elif token.kind == "illegible":
                builder.illegible(len(token.text))
            elif token.kind == "lost_word":
                builder.lost_word()
            else:
                estimate = re.search(r"\d{1,3}", token.text)
                builder.gap(int(estimate[0]) if estimate else None)
    return builder.take()


def _loose_ends(line: str, convention: Convention, bracket: Bracket) -> tuple[bool, bool] | None:
    """Whether marked letters run in from the line's start, and out at its end. None without such brackets."""
    if bracket.opening not in line and bracket.closing not in line:
        return None
    tokens = _tokens(line, convention)
    places = [at for at, token in enumerate(tokens) if token.bracket == bracket]
    if not places:
        return None
    if bracket.opening == bracket.closing:
        return (bool(len(places) % 2),) * 2

    def has_letters(stretch: list[_Token]) -> bool:
        return any(token.kind == "text" and LETTER.search(token.text) for token in stretch)

    return (
        tokens[places[0]].kind == "close" and has_letters(tokens[: places[0]]),
        tokens[places[-1]].kind == "open" and has_letters(tokens[places[-1] :]),
    )


def closed_on_each_line(lines: dict[int, str], convention: Convention) -> dict[int, str]:
    """Numbered lines, with each mark that runs over several of them closed and reopened at every line's end."""
    closed, numbers = dict(lines), list(lines)
    for bracket in convention.brackets:
        opened = None
        for at, number in enumerate(numbers):
            try:
                ends = _loose_ends(lines[number], convention, bracket)
            except InputError as error:
                raise InputError(error.cause, number) from None
            if ends is None:
                continue
            if not (
                ends[0]
                and opened is not None
                and at - opened <= (1 if bracket.mark == ASIDE else _MOST_LINES)
            ):
                opened = at if ends[1] else None
                continue
            if bracket.mark == RESTORED and at - opened > 1:
                raise InputError(
                    f"the restoration that opens here closes on line {number}, so the lines between could be "
                    "ink or restoration; close and reopen the bracket on each line",
                    line=numbers[opened],
                )
            for earlier, later in pairwise(numbers[opened : at + 1]):
                closed[earlier] += f" {bracket.closing}"
                closed[later] = f"{bracket.opening} {closed[later]}"
            opened = at if ends[1] and bracket.opening != bracket.closing else None
    return closed
