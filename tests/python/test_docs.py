"""The examples in the documentation run, and the stubs describe the compiled module."""

import ast
import doctest
import re
import shutil

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/large-data.md"])
def test_the_examples_on_a_page_run_in_order(python, repository, tmp_path, page):
    text = (repository / page).read_text(encoding="utf-8")
    examples = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert examples
    shutil.copytree(repository / "examples", tmp_path / "examples")
    python("\n".join(examples), cwd=tmp_path)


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
