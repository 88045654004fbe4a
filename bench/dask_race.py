"""Time centromap.dask.KMeans on a cluster of worker processes on this machine.

race    against dask-ml's KMeans, at its defaults, on rows that the workers hold in memory.
beyond  on files several times the workers' combined memory limit, against the in-memory fit.

SSE is recomputed here in float64.
"""

import argparse
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
from dask import delayed
from distributed import Client, wait

import centromap
from speed import mixture, sse

COLUMNS, K, WORKERS = 32, 100, 2
CHUNK_ROWS = {"race": 250_000, "beyond": 50_000}
WORKER_MEMORY = 400 * 10**6


def save_chunks(folder: Path, rows: int, size: int) -> list[Path]:
    """Chunks that each hold a different mix of the same groups, as real partitions do."""
    pool = mixture(1_000_000, COLUMNS, K, np.float64, seed=1)
    paths = [folder / f"{chunk}.npy" for chunk in range(rows // size)]
    for chunk, path in enumerate(paths):
        random = np.random.default_rng(chunk)
        odds = np.exp(pool[:, chunk % COLUMNS])
        picked = pool[random.choice(len(pool), size, p=odds / odds.sum())]
        np.save(path, picked + 0.1 * random.standard_normal(picked.shape))
    return paths


def lazy_rows(paths: list[Path]) -> Any:
    shape = np.load(paths[0], mmap_mode="r").shape
    chunks = (delayed(np.load)(path) for path in paths)
    return da.concatenate([da.from_delayed(c, shape, np.float64) for c in chunks])


def start_cluster(memory_limit: int) -> Any:
    return Client(
        n_workers=WORKERS,
        threads_per_worker=1,
        memory_limit=memory_limit,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    )


def timed_fit(name: str, model: Any, rows: Any, paths: list[Path]) -> tuple[float, float]:
    began = time.perf_counter()
    model.fit(rows)
    seconds = time.perf_counter() - began
    error = sum(sse(np.load(path), model.cluster_centers_) for path in paths)
    print(f"  {name:16} {seconds:8.2f} s  {model.n_iter_:4} rounds   SSE {error:.7g}", flush=True)
    return seconds, error


def race(paths: list[Path], peer_rounds: int) -> None:
    import dask_ml.cluster

    warnings.filterwarnings("ignore", "Sending large graph")  # dask-ml does, in every round.
    with start_cluster(memory_limit=0):
        rows = lazy_rows(paths).persist()
        wait(rows)
        peer = dask_ml.cluster.KMeans(K, random_state=0, max_iter=peer_rounds)
        ours, our_sse = timed_fit(
            "centromap", centromap.dask.KMeans(K, random_state=0), rows, paths
        )
        theirs, their_sse = timed_fit("dask-ml", peer, rows, paths)
    print(f"  {theirs / ours:.1f}x as fast, SSE {our_sse / their_sse - 1:+.2%}")


def beyond(paths: list[Path]) -> None:
    rows = lazy_rows(paths)
    print(f"  {rows.nbytes / (WORKERS * WORKER_MEMORY):.1f} times the workers' memory limit")
    with start_cluster(WORKER_MEMORY) as client:
        workers = client.run(lambda dask_worker: dask_worker.id)
        _, spread = timed_fit(
            "on the workers", centromap.dask.KMeans(K, random_state=0), rows, paths
        )
        survived = client.run(lambda dask_worker: dask_worker.id) == workers
    loaded = np.concatenate([np.load(path, mmap_mode="r") for path in paths])
    _, whole = timed_fit("in memory", centromap.KMeans(K, random_state=0), loaded, paths)
    print(f"  SSE {spread / whole - 1:+.3%}; {'no' if survived else 'a'} worker was restarted")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=["race", "beyond"])
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument(
        "--peer-rounds", type=int, default=300, help="dask-ml's max_iter; its default is 300"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        size = CHUNK_ROWS[args.benchmark]
        paths = save_chunks(Path(folder), args.rows, size)
        print(f"{len(paths) * size} x {COLUMNS} float64, k={K}, {WORKERS} workers", flush=True)
        if args.benchmark == "race":
            race(paths, args.peer_rounds)
        else:
            beyond(paths)


if __name__ == "__main__":
    main()
