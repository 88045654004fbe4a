"""Time every command and method, through the command line, Python and the app.

    cargo build --release && pip install . -r bench/requirements.txt
    python -m bench.everything [PATTERN...]

Each case runs at a tenth of its size and at its full size. A line is marked SLOW past 10 s on a
usual file, and STEEP if its time or memory grows over twice as fast as its job. Patterns are
regular expressions, and only the lines that match them all are run. Needs Linux and GNU time.
"""
