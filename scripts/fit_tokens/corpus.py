"""Reads the folders of text, cuts them into passages, and has ctok count them."""

from __future__ import annotations

import importlib
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# ctok's names for the older and the newer vocabulary.
VERSIONS = ("3.0", "4.7")
# About 40 characters, up to the end of a word. A count of a short passage says more about each of its words.
PASSAGE = re.compile(r".{32,200}?(?:[^\W\d_](?![\w\u0300-\u1fff])|\d(?!\w))|.{1,64}", re.DOTALL)
WORD = re.compile(r"[^\W\d_]+|\d+|[\W_]+")
# Counting is slow, so most passages are skipped once each of their words has been seen this often.
ENOUGH_SIGHTINGS = 12
SHARE_KEPT_ANYWAY = 0.15
LONG_PASSAGES, LONG_PASSAGE = 6000, 600
SHORTEST_COPIED_LINE = 40


@dataclass
class Text:
    kind: str
    source: str
    content: str


def read_texts(folder: Path) -> list[Text]:
    paths = sorted(folder.glob("*/*/*.txt"))
    return [Text(path.parts[-3], path.parts[-2], path.read_bytes().decode()) for path in paths]


def without_copies(texts: list[Text], held_out: list[Text]) -> list[Text]:
    """Repositories copy from each other, so a line of a held-out text is taken out of the fit."""
    lines = {line.strip() for text in held_out for line in text.content.split("\n")}
    copied = {line for line in lines if len(line) >= SHORTEST_COPIED_LINE}

    def own_lines(content: str) -> str:
        return "\n".join(line for line in content.split("\n") if line.strip() not in copied)

    return [Text(text.kind, text.source, own_lines(text.content)) for text in texts]


def passages(texts: list[Text]) -> Iterator[str]:
    """The passages that are worth counting."""
    chance = random.Random(0)
    sightings: Counter[str] = Counter()
    everything = sorted({passage for text in texts for passage in cut(text.content)})
    chance.shuffle(everything)
    for passage in everything:
        words = WORD.findall(passage)
        if chance.random() < SHARE_KEPT_ANYWAY or min(sightings[word] for word in words) < ENOUGH_SIGHTINGS:
            sightings.update(words)
            yield passage


def long_passages(texts: list[Text]) -> list[str]:
    """Short passages alone leave it unclear what a word costs and what the space after it, which biases long texts."""
    openings = [text.content[:LONG_PASSAGE] for text in texts if len(text.content) >= LONG_PASSAGE]
    return random.Random(0).sample(openings, min(len(openings), LONG_PASSAGES))


def cut(content: str) -> Iterator[str]:
    # A text seldom starts with a space, so a passage should not.
    return (passage for found in PASSAGE.findall(content) if (passage := found.removeprefix(" ")))


def count_tokens(texts: list[str], cache: Path) -> Floats:
    """A row for each text: its tokens in each vocabulary, without those that frame a message."""
    known: dict[str, list[int]] = {}
    if cache.exists():
        with cache.open(encoding="ascii") as lines:
            known = dict(json.loads(line) for line in lines)
    if missing := [text for text in dict.fromkeys(texts) if text not in known]:
        # Imported by name, so that the type checks need no ctok.
        token_count = importlib.import_module("ctok").token_count
        frames = {version: token_count("a", version) - 1 for version in VERSIONS}
        with cache.open("a", encoding="ascii") as lines:
            for text in missing:
                known[text] = [token_count(text, version) - frame for version, frame in frames.items()]
                lines.write(json.dumps([text, known[text]]) + "\n")
    return np.array([known[text] for text in texts], dtype=float)
