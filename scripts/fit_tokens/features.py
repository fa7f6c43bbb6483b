"""Splits a text into pieces, and gives each piece's features as hashes. It mirrors src/text/tokens/features.rs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

# What a piece is made of. EDGE stands for the start or end of the text.
EDGE, LETTERS, IDEOGRAPHS, DIGITS, GAP = range(5)
# The first value hashed, which keeps the families of features apart.
WHOLE, SHAPE, NGRAM, REPEAT, WIDTH, BLOCK = range(1, 7)
LONGEST_NGRAM, LONGEST_SHAPE, SHORTEST_REPEAT = 4, 24, 3
# Past the last code point, so that a neighbour's kind can stand in an n-gram.
NEIGHBOUR = 0x110000

LETTER = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff"
IDEOGRAPH = "\u3040-\u9fff\uac00-\ud7af"
# The groups are in the order of the kinds. A word also ends inside camelCase.
PIECE = re.compile(
    f"([{LETTER}](?:(?!(?<=[a-z])[A-Z])[{LETTER}])*)|([{IDEOGRAPH}]+)|([0-9]+)|([^{LETTER}{IDEOGRAPH}0-9]+)"
)
REPEATED = re.compile(rf"(.)\1{{{SHORTEST_REPEAT - 1},}}", re.DOTALL)

# The text, its kind, and the kinds before and after it.
Piece = tuple[str, int, int, int]


def pieces(text: str) -> Iterator[Piece]:
    found = list(PIECE.finditer(text))
    kinds = [EDGE, *(match.lastindex or GAP for match in found), EDGE]
    for match, before, kind, after in zip(found, kinds, kinds[1:], kinds[2:], strict=False):
        if kind in (LETTERS, IDEOGRAPHS):
            # A word costs the same wherever it stands, unless it is part of a longer one.
            before, after = (kind if before == kind else EDGE), (kind if after == kind else EDGE)
        yield match[0], kind, before, after


def mix(state: int, value: int) -> int:
    return ((state ^ state >> 32 ^ value) * 0x9E3779B97F4A7C15) & 0xFFFF_FFFF_FFFF_FFFF


def hashed(family: int, values: Iterable[int]) -> int:
    state = mix(0, family)
    for value in values:
        state = mix(state, value)
    return state


def features(piece: Piece) -> Iterator[int]:
    text, kind, before, after = piece
    symbols = [NEIGHBOUR + before, *map(ord, text), NEIGHBOUR + after]
    capitals = sum(map(str.isupper, text)) if kind == LETTERS else 0
    yield hashed(WHOLE, symbols)
    yield hashed(SHAPE, [kind, before, after, min(capitals, 2), text.isascii(), min(len(text), LONGEST_SHAPE)])
    if capitals == 1 and text[0].isupper() and before == after == EDGE:
        # A capitalised word shares the features of the plain one.
        symbols[1] = ord(text[0].lower()[0])
        yield hashed(WHOLE, symbols)
    seed = mix(0, NGRAM)
    for start in range(len(symbols) - 1):
        state = seed
        for symbol in symbols[start : start + LONGEST_NGRAM]:
            state = mix(state, symbol)
            yield state
    for character in text:
        if not character.isascii():
            yield hashed(WIDTH, [kind, len(character.encode())])
            yield hashed(BLOCK, [ord(character) >> 7])
    if kind == GAP:
        for repeat in REPEATED.finditer(text):
            yield hashed(REPEAT, [ord(repeat[1]), len(repeat[0])])
