"""Fit both token estimators to ctok's counts, and print their errors on sources left out of the fit.

CORPUS holds UTF-8 texts as fit/KIND/SOURCE/*.txt and held-out/KIND/SOURCE/*.txt. The counts are cached in
CORPUS/counts.jsonl. docs/tokens.md has the method and the sources.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import accurate
import numpy as np
import quick
from corpus import Floats, Text, count_tokens, long_passages, passages, read_texts, without_copies
from generated import generated_passages

# The quick estimate is for tool results, so it is fitted on these and on what tools print.
QUICK_KINDS = {"tool results", "code", "logs", "JSON and YAML"}
# The program's tests must get the script's estimates for these, which keeps the two in step.
CHECK_TEXTS = [
    'fn main() {\n\t\tprintln!("Hello, 42 worlds");\n}\n',
    "- Keep → the lock_file ✓ (see docs/Build.md), parseHTTPHeader and NASA's 2×3 😀\n\n\n|-----|      |",
    "Größe Élan İzmir Привет, мир. 日本語のtext、한국어 1234567 नमस्ते Pneumonoultramicroscopicsilicovolcanoconiosis",
]


def print_errors(title: str, texts: list[Text], estimated: Floats, counted: Floats) -> None:
    print(f"\n{title}: median error, 90th percentile and error of the total\n")
    print("| kind | sources | texts | older | newer |\n|---|--:|--:|--:|--:|")
    for kind in sorted({text.kind for text in texts}):
        rows = [row for row, text in enumerate(texts) if text.kind == kind]
        cells = [kind, str(len({texts[row].source for row in rows})), str(len(rows))]
        for ours, theirs in zip(estimated[rows].T, counted[rows].T, strict=True):
            median, high = np.quantile(np.abs(ours / theirs - 1), [0.5, 0.9])
            cells.append(f"{median:.1%}, {high:.1%}, {ours.sum() / theirs.sum() - 1:+.1%}")
        print(f"| {' | '.join(cells)} |")


def fit_quick(texts: list[Text], cache: Path) -> Floats:
    contents = [text.content for text in texts if text.kind in QUICK_KINDS]
    contents = [text for text in contents if len(text) >= quick.SHORTEST_FITTED]
    # Other scripts need weights too. A text with only a few accents would raise the weights of English letters.
    contents += [text for text in long_passages(texts) if len(text.encode()) > 1.04 * len(text)]
    return quick.fit(contents, count_tokens(contents, cache))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    parser.add_argument("--write", type=Path, metavar="FOLDER", help="where to write the weights: data/token-weights")
    args = parser.parse_args()
    cache = args.corpus / "counts.jsonl"
    held_out = read_texts(args.corpus / "held-out")
    fitted = without_copies(read_texts(args.corpus / "fit"), held_out)
    if not held_out or not fitted:
        parser.error(f"{args.corpus} needs texts under both fit/ and held-out/")

    chosen = [*passages(fitted), *long_passages(fitted), *generated_passages()]
    print(f"Fitting on {len(chosen):,} passages of {sum(map(len, chosen)):,} characters", flush=True)
    table = accurate.fit(chosen, count_tokens(chosen, cache))
    triples = fit_quick(fitted, cache)

    contents = [text.content for text in held_out]
    counted = count_tokens(contents, cache)
    print_errors("Accurate", held_out, table.estimate(contents), counted)
    print_errors("Quick", held_out, quick.estimate(contents, triples), counted)

    if args.write:
        (args.write / "features.bin").write_bytes(table.to_bytes())
        (args.write / "triples.bin").write_bytes(quick.to_bytes(triples))
        estimates = zip(CHECK_TEXTS, table.estimate(CHECK_TEXTS), quick.estimate(CHECK_TEXTS, triples), strict=True)
        checks = [{"text": text, "accurate": fine.tolist(), "quick": rough.tolist()} for text, fine, rough in estimates]
        (args.write / "checks.json").write_text(json.dumps(checks, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
