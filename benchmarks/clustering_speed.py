"""The paper's clustering against SciPy's. SciPy needs 13 GB at 40,000 lines; give smaller sizes as arguments."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.sparse import load_npz, save_npz

from benchmarks.harness import measure, pool, publish, table

SIZES = (10_000, 40_000, 100_000)
MOST_FOR_SCIPY = 40_000


def time_ours(path: str) -> float:
    from intentry.discover.complete_link import complete_link

    features = load_npz(path)
    complete_link(features[:10])  # loads the compiled code
    start = time.perf_counter()
    complete_link(features)
    return time.perf_counter() - start


def time_scipy(path: str) -> float:
    from scipy.cluster.hierarchy import linkage
    from sklearn.preprocessing import normalize

    from intentry.core.neighbours import similarity_blocks

    features = load_npz(path)
    start, count = time.perf_counter(), features.shape[0]
    unit, distances, filled = normalize(features), np.empty(count * (count - 1) // 2), 0
    for rows, block in similarity_blocks(unit, unit):
        for row, similarities in enumerate(block, rows.start):
            distances[filled : (filled := filled + count - row - 1)] = np.maximum(1 - similarities[row + 1 :], 0)
    linkage(distances, "complete")
    return time.perf_counter() - start


def in_own_process(function: str, path: Path) -> tuple[float, float]:
    run = measure([sys.executable, "-c", f"import {__spec__.name} as it; print(it.{function}({str(path)!r}))"])
    return float(run.output), run.peak_gb


def main(sizes: list[int]) -> None:
    from intentry.discover.vocabulary import content_terms
    from intentry.text.features import FeatureSettings, feature_matrix
    from intentry.text.preprocessor import Preprocessor
    from intentry.text.settings import TextSettings

    processed = Preprocessor.from_settings(TextSettings()).process_all(pool(max(sizes)))
    terms = content_terms((it.tokens for it in processed), FeatureSettings(), "en")
    body = []
    with tempfile.TemporaryDirectory() as folder:
        for size in sizes:
            save_npz(path := Path(folder) / "features.npz", feature_matrix(terms[:size]))
            runs = [in_own_process("time_ours", path)]
            runs += [in_own_process("time_scipy", path)] if size <= MOST_FOR_SCIPY else []
            ours, scipy, *_ = [*(f"{seconds:.1f} s, {peak:.2f} GB" for seconds, peak in runs), "not run"]
            body.append([f"{size:,}", ours, scipy])
    publish(
        __file__,
        "Complete-link clustering against SciPy",
        "The whole merge tree of the first lines of `pool`, one row a line, on the default features. SciPy's time "
        "includes its distance matrix, filled by sparse products. Memory is the peak of the whole process.",
        table(["Lines", "Intentry", "SciPy"], body),
    )


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [*SIZES])
