"""Makes passages of what public texts seldom hold: rare characters, emoji and long repeats."""

from __future__ import annotations

import random
import string
import unicodedata
from collections.abc import Iterator

PASSAGES = 24_000
# Emoji and other symbols, ideographs, the rest of the first plane, and the second.
RANGES = [(0x1F300, 0x1FAFF), (0x2000, 0x2BFF), (0x4E00, 0x9FFF), (0xA0, 0x1FFF), (0xA0, 0xFFFF), (0x10000, 0x1FFFF)]
# Surrogates, and code points that stand for nothing.
UNUSED = ("Cs", "Cn")
REPEATED = string.ascii_letters + string.digits + string.punctuation + " \t\né─━═█░·…あ語я😀"


def generated_passages() -> Iterator[str]:
    chance = random.Random(0)
    for _ in range(PASSAGES):
        # Characters that lie close together, as those of one script do.
        start = chance.randint(*chance.choice(RANGES))
        nearby = [chr(point) for point in range(start, start + 256) if unicodedata.category(chr(point)) not in UNUSED]
        if nearby:
            words = ["".join(chance.choices(nearby, k=chance.randint(1, 5))) for _ in range(chance.randint(1, 4))]
            yield " ".join(["see", *words, "here"])
    for _ in range(PASSAGES // 8):
        yield f"see {chance.choice(REPEATED) * chance.randint(3, 120)} here"
