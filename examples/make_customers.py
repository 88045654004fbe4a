"""Writes the made-up customer tables beside this script. No real person is in them."""

import csv
import math
import random
import shutil
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

SEED = 2018
REGIONS = ("North", "East", "South", "West")
TIERS = ("none", "silver", "gold")
DEVICES = ("phone", "computer", "till")
# The chance that a cell is left empty.
MISSING = {"age": 0.01, "income": 0.02, "region": 0.01}


@dataclass(frozen=True)
class Segment:
    """A kind of customer: its share of the table, its typical values and its category odds."""

    share: float
    age: float
    income: float
    orders: float
    basket: float
    discount: float
    idle_days: float
    tiers: tuple[int, int, int]
    devices: tuple[int, int, int]


SEGMENTS = {
    "students": Segment(0.17, 23, 19_000, 14, 24, 34, 30, (8, 2, 0), (9, 1, 0)),
    "families": Segment(0.24, 39, 62_000, 46, 88, 16, 9, (1, 5, 4), (4, 3, 3)),
    "big spenders": Segment(0.11, 47, 128_000, 16, 205, 5, 28, (1, 2, 7), (3, 6, 1)),
    "bargain hunters": Segment(0.16, 45, 44_000, 27, 46, 68, 17, (3, 6, 1), (4, 5, 1)),
    "retired regulars": Segment(0.18, 70, 33_000, 38, 33, 14, 11, (2, 6, 2), (1, 1, 8)),
    "lapsed": Segment(0.14, 42, 53_000, 3, 58, 22, 235, (9, 1, 0), (4, 4, 2)),
}


def customer(chance: random.Random, number: int) -> dict[str, object]:
    """Draws one row."""
    segments = list(SEGMENTS.values())
    (segment,) = chance.choices(segments, [segment.share for segment in segments])

    def around(typical: float, spread: float) -> float:
        return typical * math.exp(chance.gauss(0, spread))

    row: dict[str, object] = {
        "customer_id": f"C{number:05}",
        "joined": date(2024, 1, 1) - timedelta(days=chance.randrange(2500)),
        "region": chance.choice(REGIONS),
        "loyalty_tier": chance.choices(TIERS, segment.tiers)[0],
        "usual_device": chance.choices(DEVICES, segment.devices)[0],
        "age": max(18, round(chance.gauss(segment.age, 1 + segment.age / 12))),
        "income": int(round(around(segment.income, 0.15), -2)),
        "orders_per_year": max(1, round(chance.gauss(segment.orders, 1 + segment.orders / 9))),
        "average_basket": f"{around(segment.basket, 0.16):.2f}",
        "percent_on_discount": min(100, max(0, round(chance.gauss(segment.discount, 6)))),
        "days_since_order": round(around(segment.idle_days, 0.2 if segment.orders < 5 else 0.5)),
    }
    return row | {name: "" for name, odds in MISSING.items() if chance.random() < odds}


def write(name: str, rows: list[dict[str, object]]) -> None:
    """Saves rows as a CSV file in this folder."""
    with Path(__file__).with_name(name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    """Writes the table to fit, and a smaller one to label with its model."""
    chance = random.Random(SEED)
    write("customers.csv", [customer(chance, number) for number in range(1, 2001)])
    write("new-customers.csv", [customer(chance, number) for number in range(2001, 2201)])
    # A crate can embed only its own files, and a link would not survive a Windows checkout.
    here = Path(__file__).parent
    shutil.copy(here / "customers.csv", here.parent / "crates/centromap-serve/assets")


if __name__ == "__main__":
    main()
