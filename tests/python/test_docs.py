"""The examples in the documentation run, and the stubs describe the compiled module.

A page's `sh` and `python` blocks run in order, in one folder. A `text` block that follows an `sh`
block is its output, where a line of "…" stands for any lines. `bash` blocks install, build, time
or serve, and `scripts/check-install` covers the installing.
"""

import ast
import doctest
import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
SHELL = r"""
def _shell(commands, shown):
    import re, shutil, subprocess, sys

    script = 'set -eo pipefail; centromap() { "$0" -m centromap "$@"; }\n' + commands
    words = [shutil.which("bash"), "-c", script, sys.executable]
    printed = subprocess.check_output(words, encoding="utf-8")
    expected = r"(?:.*\n)*".join(map(re.escape, re.split(r"(?m)^…\n", shown)))
    assert not shown or re.fullmatch(expected, printed), f"{commands}printed:\n{printed}"
"""


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def each_page(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@each_page([page for page in PAGES if {"sh", "python"} & {block[0] for block in blocks(page)}])
def test_the_examples_on_a_page_run_in_order(python, tmp_path, page):
    examples = [
        code if kind == "python" else f"_shell({code!r}, {shown!r})"
        for kind, code, shown in blocks(page)
        if kind in ("sh", "python")
    ]
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    python("\n".join([SHELL, *examples]), cwd=tmp_path)


@each_page(PAGES)
def test_a_page_has_no_other_kind_of_example_and_names_only_what_exists(page):
    assert {block[0] for block in blocks(page)} <= {"sh", "python", "text", "bash"}
    text = page.read_text(encoding="utf-8")
    for path in re.findall(r"(?<![\w/])(?:bench|crates|examples|scripts|tests)/[\w./-]*\w", text):
        assert (ROOT / path).exists(), path
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_estimators_docstring_is_true():
    from centromap import _kmeans

    assert doctest.testmod(_kmeans) == (0, 1)


def test_the_stubs_name_all_that_is_compiled(repository):
    from centromap import _native

    stubs = ast.parse((repository / "python/centromap/_native.pyi").read_text())
    declared = {
        node.name
        for node in stubs.body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
        and "type_check_only" not in map(ast.unparse, node.decorator_list)
    }
    assert declared == set(_native.__all__) - {"__version__"}
