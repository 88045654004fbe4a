"""The `centromap` command."""

import signal
import sys

from centromap import _native


def main() -> int:
    """Runs the command on this process's arguments, and returns its exit status."""
    # Python's own handler would only note a Ctrl-C until the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["centromap", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
