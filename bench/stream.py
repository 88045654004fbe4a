"""Race `partial_fit` against scikit-learn's MiniBatchKMeans, on the same batches in one run.

Times are medians and SSE is the mean, over the seeds. SSE is that of all rows about the final
centroids, recomputed here in float64, against centromap's fit of the whole table.
"""

import argparse
import time
from typing import Any

import numpy as np
from sklearn.cluster import MiniBatchKMeans

import centromap
from speed import mixture, sse

# Rows, columns, k, rows in a batch.
WORKLOADS = {
    "small-batches": (500_000, 32, 100, 1024),
    "large-batches": (1_000_000, 32, 100, 10_000),
    "table": (1_000_000, 16, 10, 4096),
    "embeddings": (200_000, 128, 256, 4096),
}


def race(kind: Any, batches: list[Any], rows: Any, k: int, seeds: int) -> tuple[float, float]:
    kind(k).partial_fit(batches[0]).partial_fit(batches[1])  # Start-up is not timed.
    times, errors = [], []
    for seed in range(seeds):
        time.sleep(0.2)  # Lets the checker's BLAS threads stop spinning.
        model, began = kind(k, random_state=seed), time.perf_counter()
        for batch in batches:
            model.partial_fit(batch)
        times.append(time.perf_counter() - began)
        errors.append(sse(rows, model.cluster_centers_))
    return float(np.median(times)), float(np.mean(errors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "workloads",
        nargs="*",
        help=f"of {', '.join(WORKLOADS)}, or ROWS,COLUMNS,K,BATCH; default all",
    )
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--dtype", choices=["float32", "float64"], default="float64")
    args = parser.parse_args()
    for name in args.workloads or WORKLOADS:
        count, columns, k, size = WORKLOADS.get(name) or map(int, name.split(","))
        shuffled = mixture(count, columns, k, np.dtype(args.dtype).type, seed=1)
        whole = centromap.KMeans(k, random_state=0).fit(shuffled)
        print(f"{name}: {count} x {columns} {args.dtype}, k={k}, batches of {size}")
        for order, rows in ("shuffled", shuffled), ("sorted", shuffled[whole.labels_.argsort()]):
            batches = [rows[start : start + size] for start in range(0, count, size)]
            theirs, their_sse = race(MiniBatchKMeans, batches, rows, k, args.seeds)
            ours, our_sse = race(centromap.KMeans, batches, rows, k, args.seeds)
            their_excess, our_excess = their_sse / whole.inertia_ - 1, our_sse / whole.inertia_ - 1
            print(
                f"  {order:9} scikit-learn {theirs:6.3f} s, SSE {their_excess:+7.2%}"
                f"   centromap {ours:6.3f} s, SSE {our_excess:+7.2%}"
                f"   {theirs / ours:.1f}x",
                flush=True,
            )


if __name__ == "__main__":
    main()
