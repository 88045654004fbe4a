import argparse
import re
import tempfile
from pathlib import Path

from . import __doc__ as usage
from .cases import CASES, Case
from .interfaces import Cost
from .tables import written

PATIENCE = 10.0
# Below these, a ratio is mostly noise.
LEAST = Cost(seconds=0.05, cpu_seconds=0.05, megabytes=10)


def marks(case: Case, small: Cost, large: Cost) -> str:
    slow = case.usual and large.seconds > PATIENCE
    steep = any(
        after > 2 * 10**case.power * max(before, least)
        for before, after, least in zip(small, large, LEAST, strict=True)
    )
    return " SLOW" * slow + " STEEP" * steep


def main() -> None:
    parser = argparse.ArgumentParser(
        description=usage, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("patterns", nargs="*", type=re.compile, metavar="PATTERN")
    parser.add_argument("--binary", type=Path, default="target/release/centromap")
    parser.add_argument("--list", action="store_true", help="print the lines without running them")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for case in CASES:
            if not all(pattern.search(str(case)) for pattern in arguments.patterns):
                continue
            if arguments.list:
                print(case)
                continue
            small, large = (
                case.interface(arguments.binary, case.job, written(size, case.suffix, Path(folder)))
                for size in (case.shape.tenth(), case.shape)
            )
            print(f"{small} ->{large}  {case}{marks(case, small, large)}", flush=True)


if __name__ == "__main__":
    main()
