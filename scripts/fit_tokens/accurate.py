"""Fits the table of hashed features that src/text/tokens/accurate.rs reads."""

from __future__ import annotations

from array import array
from dataclasses import dataclass

import numpy as np
from corpus import Floats
from features import Piece, features, pieces
from numpy.typing import NDArray
from scipy.sparse import csr_array

Hashes = NDArray[np.uint64]
Integers = NDArray[np.int64]

BUCKETS, SLOTS = 25_000, 4
# A weight is a signed number of 12 bits, in 128ths of a token.
UNIT, LARGEST_WEIGHT = 128, 2047
# How hard each weight is pulled toward zero, in passages' worth of evidence.
RIDGE = 3.0
ITERATIONS = 50
FEWEST_SIGHTINGS = 4
# Features are dropped in steps, so that those that stay can take over the work of those that go.
PRUNING_STEPS = (250_000, 125_000)


@dataclass
class Design:
    """How often each text has each feature, as a product of two matrices, which is far smaller."""

    pieces_of_texts: csr_array
    features_of_pieces: csr_array

    def predict(self, weights: Floats) -> Floats:
        return np.asarray(self.pieces_of_texts @ (self.features_of_pieces @ weights.astype(np.float32)))

    def gradient(self, residuals: Floats) -> Floats:
        return np.asarray(self.features_of_pieces.T @ (self.pieces_of_texts.T @ residuals.astype(np.float32)), float)

    def sightings(self) -> Floats:
        """For each feature, the sum of its squared counts in the pieces."""
        return np.asarray(self.features_of_pieces.power(2).T @ self.pieces_of_texts.sum(axis=0))

    def only(self, columns: Integers) -> Design:
        return Design(self.pieces_of_texts, self.features_of_pieces[:, columns])


def counting_matrix(columns: Integers, row_starts: list[int], width: int) -> csr_array:
    # Memory traffic limits the fit's speed, so the matrices hold 32-bit numbers.
    ones, starts = np.ones(len(columns), np.float32), np.array(row_starts, np.int32)
    matrix = csr_array((ones, columns.astype(np.int32), starts), shape=(len(starts) - 1, width))
    matrix.sum_duplicates()
    return matrix


def design_of(texts: list[str]) -> tuple[Design, Hashes]:
    """The design, and the hash of each of its features."""
    numbers: dict[Piece, int] = {}
    found, text_starts = array("q"), [0]
    for text in texts:
        found.extend(numbers.setdefault(piece, len(numbers)) for piece in pieces(text))
        text_starts.append(len(found))
    hashes, piece_starts = array("Q"), [0]
    for piece in numbers:
        hashes.extend(features(piece))
        piece_starts.append(len(hashes))
    distinct, columns = np.unique(np.array(hashes, dtype=np.uint64), return_inverse=True)
    pieces_of_texts = counting_matrix(np.array(found, dtype=np.int64), text_starts, len(numbers))
    return Design(pieces_of_texts, counting_matrix(columns, piece_starts, len(distinct))), distinct


def solve(design: Design, tokens: Floats, start: Floats) -> Floats:
    """Ridge regression by preconditioned conjugate gradients, for both vocabularies at once."""
    scale = 1 / (design.sightings()[:, None] + 10 * RIDGE)
    weights = start.copy()
    residual = design.gradient(tokens - design.predict(weights)) - RIDGE * weights
    direction = scale * residual
    size = (residual * direction).sum(axis=0)
    for _ in range(ITERATIONS):
        curvature = design.gradient(design.predict(direction)) + RIDGE * direction
        step = size / (direction * curvature).sum(axis=0)
        weights += step * direction
        residual -= step * curvature
        previous, size = size, (scale * residual**2).sum(axis=0)
        direction = scale * residual + size / previous * direction
    return weights


def most_useful(design: Design, weights: Floats) -> Integers:
    """The features, starting with the one whose loss would add most to the squared error."""
    return np.argsort(-design.sightings() * (weights**2).sum(axis=1), kind="stable")


def addresses(hashes: Hashes) -> Integers:
    """Each hash's bucket times 256, plus its fingerprint."""
    buckets = (hashes >> np.uint64(32)) * np.uint64(BUCKETS) >> np.uint64(32)
    return buckets.astype(np.int64) * 256 + (hashes >> np.uint64(24) & np.uint64(255)).astype(np.int64)


@dataclass
class Table:
    """The address that each slot answers to, or -1, and its weights in tokens."""

    addresses: Integers
    weights: Floats

    @staticmethod
    def holding(hashes: Hashes, weights: Floats) -> Table:
        """Where a bucket is full or an address is taken, the earlier feature stays."""
        table = Table(np.full(BUCKETS * SLOTS, -1), np.zeros((BUCKETS * SLOTS, 2)))
        for address, weight in zip(addresses(hashes), weights, strict=True):
            first = address // 256 * SLOTS
            bucket = table.addresses[first : first + SLOTS].tolist()
            if -1 in bucket and address not in bucket:
                slot = first + bucket.index(-1)
                table.addresses[slot], table.weights[slot] = address, weight
        return table

    def by_slot(self, design: Design, hashes: Hashes) -> Design:
        """The design with a column for each slot. As in the program, a feature can match another's slot by chance."""
        slot_at = np.full(BUCKETS * 256, -1)
        filled = np.flatnonzero(self.addresses >= 0)
        slot_at[self.addresses[filled]] = filled
        slots = slot_at[addresses(hashes)]
        row_starts = np.concatenate([[0], np.cumsum(slots >= 0)]).tolist()
        lookup = counting_matrix(slots[slots >= 0], row_starts, len(self.addresses))
        return Design(design.pieces_of_texts, design.features_of_pieces @ lookup)

    def estimate(self, texts: list[str]) -> Floats:
        return self.by_slot(*design_of(texts)).predict(self.weights)

    def to_bytes(self) -> bytes:
        """A little-endian word a slot: from the top, the older weight, the newer weight and the fingerprint."""
        older, newer = (np.round(self.weights * UNIT).astype(np.int64) & 0xFFF).T
        return bytes((older << 20 | newer << 8 | self.addresses & 0xFF).astype("<u4").tobytes())


def rounded(weights: Floats) -> Floats:
    return np.asarray(np.clip(np.round(weights * UNIT), -LARGEST_WEIGHT, LARGEST_WEIGHT) / UNIT)


def fit(texts: list[str], tokens: Floats) -> Table:
    design, hashes = design_of(texts)
    sightings = design.sightings()
    kept = np.argsort(-sightings, kind="stable")[: np.count_nonzero(sightings >= FEWEST_SIGHTINGS)]
    weights = np.zeros((len(kept), 2))
    for size in PRUNING_STEPS:
        remaining = design.only(kept)
        weights = solve(remaining, tokens, weights)
        best = most_useful(remaining, weights)[:size]
        kept, weights = kept[best], weights[best]
    table = Table.holding(hashes[kept], weights)
    by_slot = table.by_slot(design, hashes)
    weights = solve(by_slot, tokens, table.weights)
    # Rounding the weight of a very common feature would shift every estimate. So those are rounded first, and the
    # others are fitted to what is then left.
    by_sightings = np.argsort(-by_slot.sightings(), kind="stable")
    common, others = by_sightings[:300], by_sightings[300:]
    left = tokens - by_slot.only(common).predict(rounded(weights[common]))
    weights[others] = solve(by_slot.only(others), left, weights[others])
    return Table(table.addresses, rounded(weights))
