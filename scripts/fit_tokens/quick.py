"""Fits the weights of triples of character classes that src/text/tokens/quick.rs reads."""

from __future__ import annotations

import numpy as np
from corpus import Floats
from scipy.optimize import nnls
from scipy.sparse import csr_array, vstack

# Any other ASCII character is in the class after these, and each byte of any other character in the last.
CLASSES = [
    "aeiou", "tnsrlhdc", "bfgmpwy", "jkqvxz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789",
    " ", "\n", "\t", ".,:;", "-=*#", "_/", "()[]{}", "\"'`",
]  # fmt: skip
WIDTH = len(CLASSES) + 2
TRIPLES = WIDTH**3
CLASS_OF = np.array([len(CLASSES)] * 128 + [WIDTH - 1] * 128)
for number, members in enumerate(CLASSES):
    CLASS_OF[list(members.encode())] = number

COMMON_TRIPLES = 900
PULL = 0.002  # toward a flat rate, so that a rare triple cannot take a wild weight
SHORTEST_FITTED = 300
# The first byte of a character outside ASCII tells its script, so it has a weight of its own too.
FIRST_LEAD_BYTE, LEAD_BYTES = 0xC0, 64


def count_features(text: str) -> Floats:
    """How often the text has each triple, and then each lead byte."""
    encoded = np.frombuffer(b"\n\n" + text.encode(), dtype=np.uint8)
    classes = CLASS_OF[encoded]
    triples = np.bincount((classes[:-2] * WIDTH + classes[1:-1]) * WIDTH + classes[2:], minlength=TRIPLES)
    return np.concatenate([triples, np.bincount(encoded, minlength=256)[FIRST_LEAD_BYTE:]]).astype(float)


def estimate(texts: list[str], weights: Floats) -> Floats:
    return np.array([count_features(text) @ weights for text in texts]).round(3)


def fit(texts: list[str], tokens: Floats) -> Floats:
    """Least squares on relative errors, with no weight below zero."""
    counts = csr_array(vstack([csr_array(count_features(text)[None, :]) for text in texts]))
    common = np.argsort(-counts.sum(axis=0)[:TRIPLES], kind="stable")[:COMMON_TRIPLES]
    # A common triple has its own weight; the others share that of their last two classes.
    feature = np.arange(TRIPLES) % WIDTH**2
    feature[common] = WIDTH**2 + np.arange(COMMON_TRIPLES)
    size = WIDTH**2 + COMMON_TRIPLES + LEAD_BYTES
    weight_of = np.concatenate([feature, np.arange(size - LEAD_BYTES, size)])
    design = counts @ np.eye(size)[weight_of]
    columns = []
    for counted in tokens.T:
        relative = design / counted[:, None]
        flat = counted.sum() / design.sum()
        # The normal equations give the solver a square system in place of a row for each text.
        factor = np.linalg.cholesky(relative.T @ relative + PULL * np.eye(size))
        target = np.linalg.solve(factor, relative.sum(axis=0) + PULL * flat)
        columns.append(nnls(factor.T, target, maxiter=100 * size)[0][weight_of])
    return np.array(columns, dtype=np.float64).T.round(3)


def to_bytes(weights: Floats) -> bytes:
    """The class of each ASCII character, then each feature's two weights in thousandths, little-endian."""
    return bytes(CLASS_OF[:128].astype(np.uint8).tobytes() + np.round(weights * 1000).astype("<u2").tobytes())
