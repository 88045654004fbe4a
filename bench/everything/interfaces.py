"""The three ways to run a job, each in a process of its own."""

import json
import multiprocessing
import re
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import pandas as pd
import polars as pl
import psutil

import centromap

# Python jobs start from a process that has done the imports and nothing else.
_FRESH = multiprocessing.get_context("forkserver")
_FRESH.set_forkserver_preload([__name__, "centromap._analysis", "centromap._kmeans"])


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.cpu_seconds:6.2f} cpu {self.megabytes:5.0f} MB"


def command(binary: Path, job: str, file: Path) -> Cost:
    """The whole process. GNU time takes the peak, since our own child would inherit ours."""
    out, report = file.with_name("out"), file.with_name("cost")
    if "MODEL" in job:
        command(binary, "fit FILE -k 8 --out OUT", file)
    places = {"FILE": file, "OUT": out, "MODEL": out / "model.json"}
    words = [places.get(word, word) for word in job.split()]
    began = time.perf_counter()
    done = subprocess.run(
        ["time", "-f", "%U %S %M", "-o", report, binary, *words],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    seconds = time.perf_counter() - began
    if done.returncode:
        raise RuntimeError(done.stderr)
    user, system, kilobytes = map(float, report.read_text().split())
    return Cost(seconds, user + system, kilobytes / 1024)


def python(_binary: Path, job: str, file: Path) -> Cost:
    """The job's last statement, and the memory that it takes beside its input."""
    with ProcessPoolExecutor(1, _FRESH) as process:
        return process.submit(_run_statements, job, file).result()


def _run_statements(job: str, file: Path) -> Cost:
    readers = {
        "X": lambda: np.load(file),
        "kinds": lambda: np.digitize(np.load(file)[:, 0], [-0.5, 0.5]),
        "pandas": lambda: pd.read_parquet(file),
        "polars": lambda: pl.read_parquet(file),
    }
    names = {name: read() for name, read in readers.items() if re.search(rf"\b{name}\b", job)}
    names |= {name: getattr(centromap, name) for name in dir(centromap)}
    names |= {"np": np, "OUT": file.with_name("out")}
    *preparation, timed = job.split("; ")
    exec("import warnings; warnings.simplefilter('ignore')\n" + "\n".join(preparation), names)
    # This resets the peak to the memory now in use.
    Path("/proc/self/clear_refs").write_text("5")
    held, began, used = _peak_megabytes("self"), time.perf_counter(), time.process_time()
    exec(timed, names)
    seconds, cpu_seconds = time.perf_counter() - began, time.process_time() - used
    return Cost(seconds, cpu_seconds, _peak_megabytes("self") - held)


def app(binary: Path, job: str, file: Path) -> Cost:
    """The server's part in an upload, one job such as `fit k=8`, and every download."""
    action, *pairs = job.split()
    options = dict(pair.split("=") for pair in pairs)
    serve: list[str | Path] = [binary, "serve", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            tables = server.stdout.readline().decode().strip().rstrip("/") + "/api/tables"
            began = time.perf_counter()
            upload = _result(f"{tables}?name=table{file.suffix}", file.read_bytes())
            table = f"{tables}/{upload['id']}"
            result = _result(f"{table}/{action}", json.dumps({"options": options}).encode())
            for name in result["files"]:
                _fetch(f"{table}/results/{result['id']}/files/{name}")
            seconds, used = time.perf_counter() - began, psutil.Process(server.pid).cpu_times()
            return Cost(seconds, used.user + used.system, _peak_megabytes(server.pid))
        finally:
            server.terminate()


def _fetch(address: str, body: bytes | None = None) -> bytes:
    request = Request(address, body, {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request) as answer:
        return answer.read()


def _result(address: str, body: bytes) -> Any:
    """A job answers with lines of progress, and then its result or its error."""
    last = json.loads(_fetch(address, body).splitlines()[-1])
    if "error" in last:
        raise RuntimeError(last["error"])
    return last["result"]


def _peak_megabytes(process: int | str) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
