"""A full disk or too little memory raises, and the session keeps what it had."""

import sys

import pytest

import centromap

linux = pytest.mark.skipif(sys.platform != "linux", reason="it sets Linux's resource limits")


@linux
def test_a_full_disk_keeps_the_earlier_files_and_the_analysis(python, repository, tmp_path):
    printed = python(
        f"""
        import resource, pathlib, centromap
        table = {str(repository / "examples/worked-example.csv")!r}
        saved = lambda: {{path: path.read_bytes() for path in pathlib.Path("run").iterdir()}}
        centromap.fit(table, k=2).save("run")
        before, analysis = saved(), centromap.fit(table, k=3)
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, usual[1]))
        try:
            analysis.save("run")
        except OSError as error:
            print(error, saved() == before)
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        analysis.save("run")
        print(saved() == before)
        """,
        cwd=tmp_path,
    )
    assert printed.startswith("cannot write to run: File too large")
    assert printed.split()[-2:] == ["True", "False"]


@linux
def test_too_little_memory_raises(python):
    printed = python(
        """
        import resource, numpy as np, psutil, centromap
        X = np.zeros((500_000, 40), np.float32)
        X[::2] = 1
        centromap.fit(X[:9], k=2, threads=2)
        used = psutil.Process().memory_info().vms
        resource.setrlimit(resource.RLIMIT_AS, (used + 120_000_000, resource.RLIM_INFINITY))
        try:
            centromap.fit(X, k=2, scale="zscore", threads=2)
        except ValueError as error:
            print(error)
        """
    )
    assert "GB of memory" in printed


def test_a_map_sets_an_earlier_model_aside(repository, tmp_path):
    table = repository / "examples/worked-example.csv"
    centromap.fit(table, k=2).save(tmp_path)
    with pytest.warns(UserWarning, match=r"model\.json\.old"):
        centromap.map(table).save(tmp_path)
    assert not (tmp_path / "model.json").exists()
