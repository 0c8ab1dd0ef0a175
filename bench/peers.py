"""Races Coalix against HiGHS and SCIP on wide problems, each on one thread.

    pip install highspy pyscipopt
    python bench/peers.py build/bin/coalix FILE... [--cap SECONDS] [--jobs N]

A file holds bids (CATS, or "goods bids" and a line a bid) or a set partitioning problem (.spp or
.mps). The peers get the plain 0/1 model, with no gap. No time includes reading. A run that meets
the cap counts as the cap.
"""

import argparse
import json
import math
import statistics
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import highspy
import pyscipopt

Column = tuple[float, list[str]]


@dataclass
class Run:
    """One solver's try at one file."""

    seconds: float
    #: None unless it is proved.
    optimum: float | None


def is_auction(path: Path) -> bool:
    """Whether it holds bids."""
    return path.suffix == ".txt"


def columns_of(path: Path) -> list[Column]:
    """The value and the rows of each bid or coalition."""
    lines = [line.split() for line in path.read_text().splitlines() if line.strip()]
    if not is_auction(path):
        return [(float(cost), rows) for cost, _, *rows in lines[1:]]
    cats = [line[1:-1] for line in lines if line[-1] == "#"]
    return [(float(value), goods) for value, *goods in cats or lines[1:]]


def model_of(path: Path, folder: Path) -> Path:
    """A file that both peers read."""
    if ".mps" in path.suffixes:
        return path
    columns = columns_of(path)
    takers = defaultdict(list)
    for j, (_, rows) in enumerate(columns):
        for row in rows:
            takers[row].append(f"+ x{j}")
    sense, limit = ("Maximize", "<= 1") if is_auction(path) else ("Minimize", "= 1")
    lines = [sense, *(f"{value:+} x{j}" for j, (value, _) in enumerate(columns)), "Subject To"]
    for row, terms in takers.items():
        lines += [f"r{row}:", *terms, limit]
    lines += ["Binary", *(f"x{j}" for j in range(len(columns))), "End"]
    model = folder / f"{path.stem}.lp"
    model.write_text("\n".join(lines) + "\n")
    return model


def run_coalix(program: str, path: Path, cap: float) -> Run:
    """By its default method, on the CPU."""
    command = [program, "auction" if is_auction(path) else "solve", str(path), "--json"]
    command += ["--device", "cpu", "--threads", "1", "--time-limit", str(cap)]
    result = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    if result["status"] != "optimal":
        return Run(cap, None)
    return Run(result["seconds"]["solve"], result["value"])


def run_highs(model: Path, cap: float) -> Run:
    """With its defaults, but for the gap."""
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    for option, value in {"threads": 1, "mip_rel_gap": 0.0, "time_limit": cap}.items():
        highs.setOptionValue(option, value)
    highs.readModel(str(model))
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return Run(cap, None)
    return Run(highs.getRunTime(), highs.getObjectiveValue())


def run_scip(model: Path, cap: float) -> Run:
    """With its defaults, which allow no gap."""
    scip = pyscipopt.Model()
    scip.hideOutput()
    scip.readProblem(str(model))
    scip.setParam("limits/time", cap)
    scip.optimize()
    if scip.getStatus() != "optimal":
        return Run(cap, None)
    return Run(scip.getSolvingTime(), scip.getObjVal())


def report(path: Path, runs: list[Run]) -> float:
    """Prints a row, and returns how many times as fast Coalix is as the faster peer."""
    optima = [run.optimum for run in runs if run.optimum is not None]
    if optima and not math.isclose(min(optima), max(optima), rel_tol=1e-9):
        raise SystemExit(f"{path}: the optima differ: {optima}")
    lead = min(run.seconds for run in runs[1:]) / runs[0].seconds
    times = ["over" if run.optimum is None else f"{run.seconds:.3g}" for run in runs]
    print(f"| {path.name} | {' | '.join(times)} | {lead:.3g} |", flush=True)
    return lead


def main() -> None:
    """Prints the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--cap", type=float, default=240.0)
    parser.add_argument("--jobs", type=int, default=1, help="how many runs go on at once")
    options = parser.parse_args()
    print("| file | Coalix | HiGHS | SCIP | times as fast |")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(options.jobs) as pool:
        races = {}
        for path in options.files:
            model = model_of(path, Path(folder))
            races[path] = [
                pool.submit(run_coalix, options.program, path, options.cap),
                pool.submit(run_highs, model, options.cap),
                pool.submit(run_scip, model, options.cap),
            ]
        leads = [report(path, [run.result() for run in runs]) for path, runs in races.items()]
    print(f"The geometric mean is {statistics.geometric_mean(leads):.3g}.")


if __name__ == "__main__":
    main()
