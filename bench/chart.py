"""Draw SSE against time from the record that `speed.py fit --record FILE` writes."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.ticker import FuncFormatter, NullFormatter

PEERS = {
    "scikit-learn": ("o", "#E69F00"),
    "scikit-learn-minibatch": ("s", "#E69F00"),
    "onedal": ("D", "#56B4E9"),
    "faiss": ("^", "#009E73"),
    "faiss-emeans": ("v", "#009E73"),
    "superkmeans": ("P", "#CC79A7"),
    "superkmeans-sq8": ("X", "#CC79A7"),
    "fastkmeanspp": ("*", "#777777"),
}


def draw(record: dict[str, dict[str, dict[str, float]]], picture: Path) -> None:
    figure, panels = plt.subplots(2, 3, figsize=(11, 6.4), layout="constrained")
    legend = {}
    for panel, (workload, results) in zip(panels.flat, record.items(), strict=False):
        base = results["scikit-learn"]["sse"]
        spots = {name: (r["seconds"], 100 * (r["sse"] / base - 1)) for name, r in results.items()}
        ours = [spot for name, spot in spots.items() if name.startswith("centromap")]
        line = panel.plot(*zip(*ours, strict=True), "o-", color="#003F88", zorder=3)
        legend["centromap: fast, balanced, thorough"] = line[0]
        for name, (marker, colour) in PEERS.items():
            if name in spots:
                legend[name] = panel.plot(*spots[name], marker, color=colour, markersize=7)[0]
        panel.set(title=workload, xscale="log")
        panel.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: f"{seconds:g} s"))
        panel.xaxis.set_minor_formatter(NullFormatter())
        panel.axhline(0, color="#CCCCCC", linewidth=0.8, zorder=0)
        panel.spines[["top", "right"]].set_visible(False)
    figure.supylabel("SSE against scikit-learn's default, % (lower is better)", fontsize=11)
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path)
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    draw(json.loads(arguments.record.read_text()), arguments.picture)
