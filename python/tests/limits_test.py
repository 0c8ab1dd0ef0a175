"""Every command and option, under a time limit and a cap on memory."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
import stops

COALIX = str(Path(os.environ.get("COALIX_BUILD", "build")).resolve() / "bin/coalix")
CODES = {
    "optimal": 0,
    "valid": 4,
    "wrong": 6,
    "time_limit": 4,
    "memory_limit": 5,
    "interrupted": -signal.SIGTERM,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("inputs")
    stops.write_inputs(COALIX, path)
    yield path
    subprocess.run(["rm", "-r", path], check=True)


def check_orderly(run, ending):
    """A run that ignores its stop is killed, and one that aborts has a code of its own."""
    assert ending.code in CODES.values(), ending.errors
    if not run.startswith(("generate", "bench")):
        assert CODES[json.loads(ending.output.splitlines()[-1])["status"]] == ending.code


@pytest.mark.parametrize("run", stops.RUNS)
def test_a_long_run_stops_when_it_is_told_to(folder, run):
    before = set(folder.iterdir())
    by_signal = not stops.has_time_limit(run) or stops.RUNS.index(run) % 2 == 0
    check_orderly(run, stops.stop(COALIX, folder, run, 0.3, by_signal=by_signal))
    assert {path for path in folder.iterdir() if path.is_file()} <= before


@pytest.mark.parametrize("run", stops.RUNS)
def test_a_lack_of_memory_is_a_status(folder, run):
    by_signal = not stops.has_time_limit(run)
    check_orderly(run, stops.stop(COALIX, folder, run, 0.5, by_signal=by_signal, memory=90 << 20))


@pytest.mark.parametrize("run", ["solve million.csv", "solve pairs.csv --top 10000"])
def test_what_cannot_fit_ends_with_memory_limit(folder, run):
    ending = stops.stop(COALIX, folder, run, 50, by_signal=False, memory=200 << 20)
    assert (ending.code, json.loads(ending.output)["status"]) == (5, "memory_limit")


@pytest.mark.parametrize("command", ["solve", "auction", "sell"])
def test_the_runs_use_every_option_that_bears_on_the_work(command):
    text = subprocess.check_output([COALIX, command, "--help"], text=True)
    without_reading = re.sub(r"\nReading:.*?\n\n", "\n", text, flags=re.DOTALL)
    options = set(re.findall(r"^ {10}(--[a-z-]+)", without_reading, flags=re.MULTILINE))
    used = {word for run in stops.RUNS if run.startswith(command) for word in run.split()}
    assert options - used == {"--json", "--quiet", "--device", "--time-limit"}


def test_threads_leave_the_memory_to_the_work(folder):
    run = "solve --generate uniform -n 18 --method dp --threads 64"
    assert stops.stop(COALIX, folder, run, 50, by_signal=False, memory=300 << 20).code == 0
