"""Measures how long each kind of run takes to end, once it is told to.

    python bench/stops.py build/bin/coalix [WORD]

Each run, or each that holds WORD, is stopped by its time limit or by SIGTERM after each of several
delays. The table gives its longest overrun, to the end of the process, and the delay before that.
The tests make the same runs, with and without a cap on memory.
"""

import json
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

DELAYS = (0.1, 0.3, 0.6, 1, 1.5, 2, 2.5, 3, 4)

#: A run that goes on for so many seconds more is killed.
PATIENCE = 15

#: Between them, they use every option that bears on the work.
RUNS = (
    "solve --generate uniform -n 36 --seed 2",
    "solve --generate trucks -n 26 --method dp --threads 3",
    "solve --generate trucks -n 27 --method dp --checkpoint saved/dp --checkpoint-every 1",
    "solve --generate trucks -n 30 --method prune",
    "solve --generate uniform -n 25 --layout natural --maximize",
    "solve --generate uniform -n 25 --layout cardinality --minimize",
    "solve --generate team-skill -n 26 --min-coalitions 5 --max-coalitions 7",
    "solve --generate gamma -n 34 --min-size 3 --max-size 9 --together 0,1 --apart 2,3",
    "solve --generate normal -n 32 --connected ring.edges",
    "solve --generate team-size -n 26 --top 10000",
    "solve --generate ndcs -n 29 --payoffs core",
    "solve --generate uniform -n 27 --max-coalitions 1 --payoffs shapley",
    "solve signed.csv --format matrix",
    "solve weights.csv --format matrix --modularity --top 100",
    "solve crowd.edges --modularity",
    "solve crowd.edges --max-size 9 --attributes roles.csv --quota role=0:1..2 --random-seed 2",
    "solve table.raw --format raw --dtype int32 --order size --method dp",
    "solve batch.npy --batch --threads 1",
    "solve pairs.csv --top 10000",
    "share --generate uniform -n 29 --payoffs nucleolus",
    "solve --generate uniform -n 27 --max-coalitions 1 --payoffs shapley --samples 100000000",
    "solve pairs.csv --payoffs core",
    "solve pairs.csv --min-coalitions 30000",
    "solve million.csv",
    "solve million.csv --top 100 --payoffs shapley",
    "solve million.csv --payoffs core",
    "solve million.csv --min-coalitions 600000",
    "solve tangle.csv --top 3 --gap 1e-6 --start alone.csv",
    "solve tangle.csv --max-coalitions 200",
    "auction wide.txt --reserve 1 --gap 1e-6 --start unsold.json",
    "auction wide.txt --checkpoint saved/wide --checkpoint-every 1",
    "auction narrow.txt --top 10000",
    "auction narrow.txt --payments core",
    "auction narrow.txt --max-winners 5 --max-units 4 --shortfalls",
    "auction wide.txt --procure --exact-demand --reserve 200 --min-winners 3",
    "auction spectrum.csv --goods bands.csv --shortfalls",
    "auction apart.csv --bids or --top 10000",
    "auction apart.csv --payments vcg",
    "auction apart.csv --payments core",
    "auction tables.npy --method dp --payments vcg --threads 2",
    "auction tables.npy --method prune --top 1000 --payments core",
    "sell stays.csv --goods nights.csv --periods 100000 --left 0=2 --values saved/all.npy",
    "sell stays.csv --goods nights.csv --discount 0.99999 --threads 3",
    "verify --generate ndcs -n 36 priced.json",
    "verify million.csv priced.json",
    "verify --auction tables.npy unsold.json",
    "generate uniform -n 28 -o out.csv",
    "generate xor -n 1000 --bidders 1000000 -o out.txt",
    "bench -n 23 --layouts natural --repeats 5 --budget 9999 --huge-pages",
)


def write_inputs(coalix: str, folder: Path) -> None:
    """Writes the files that the runs read."""
    random = np.random.default_rng(1)

    def write(name: str, *lines: Iterable[str]) -> None:
        (folder / name).write_text("".join(f"{line}\n" for part in lines for line in part))

    def pairs(count: int) -> Iterable[str]:
        return (f"a{i},1\nb{i},1\na{i}+b{i},{3 + i % 97}" for i in range(count))

    def tangled() -> str:
        members = random.choice(900, random.integers(2, 6), replace=False)
        return f"{'+'.join(f'a{i}' for i in members)},{1000 * len(members) + random.integers(99)}"

    write("crowd.edges", (f"{i % 1500} {random.integers(1500)}" for i in range(9000)))
    write("roles.csv", ["agent,role"], (f"{i},{i % 5}" for i in range(1500)))
    write("nights.csv", ["good,quantity"], (f"{i},7" for i in range(8)))
    stays = (f"{i % 8}+{(i + 1 + i // 8) % 8},{90 + i},1e-4" for i in range(56))
    write("stays.csv", ["bundle,value,probability"], stays)
    (folder / "saved").mkdir()
    heading = ["coalition,value"]
    write("pairs.csv", heading, pairs(20_000))
    write("million.csv", heading, pairs(500_000))
    alone = (f"a{i},0" for i in range(900))
    write("tangle.csv", heading, alone, (tangled() for _ in range(30_000)))
    write("alone.csv", ["agent,coalition"], (f"a{i},{i}" for i in range(900)))
    write("ring.edges", (f"{i} {(i + step) % 32}" for i in range(32) for step in (1, 5)))
    rivals = (f"x{i},g{i},{9 + i % 97}\ny{i},g{i},5" for i in range(20_000))
    write("apart.csv", ["bidder,bundle,value"], rivals)
    for name, least in ("weights.csv", 0), ("signed.csv", -8):
        weights = np.triu(random.integers(least, 9, (64, 64)), 1)
        np.savetxt(folder / name, weights + weights.T, "%d", ",")
    random.integers(0, 1000, 2**24, np.int32).tofile(folder / "table.raw")
    np.save(folder / "batch.npy", random.integers(0, 99, (1000, 2**16), np.int8))
    prices = dict.fromkeys(map(str, range(36)), 99)
    write("priced.json", [json.dumps({"status": "time_limit", "bound": 1e9, "prices": prices})])
    write("unsold.json", [json.dumps({"status": "optimal", "value": 0, "winners": []})])
    for recipe in (
        "xor -n 300 --bidders 2000 -o wide.txt",
        "xor -n 100 --bidders 1000 -o narrow.txt",
        "spectrum -n 6 --bidders 8 -o spectrum.csv --goods bands.csv",
        "synergies -n 20 --bidders 8 -o tables.npy",
    ):
        command = [coalix, "generate", *recipe.split()]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


@dataclass
class Ending:
    """How a run ended. The code is minus the signal, if one ended it."""

    code: int
    output: str
    errors: str
    overrun: float


def has_time_limit(run: str) -> bool:
    """Whether the run's command takes one."""
    return run.startswith(("solve", "auction", "sell"))


def stop(
    coalix: str, folder: Path, run: str, delay: float, *, by_signal: bool, memory: int = -1
) -> Ending:
    """Makes the run, within so many bytes, and stops it."""

    def confine() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        signal.alarm(int(delay) + PATIENCE)

    command = [coalix, *run.split()]
    command += [] if run.startswith(("generate", "bench")) else ["--json"]
    command += ["--device", "cpu"] if run.startswith(("solve", "auction", "sell", "bench")) else []
    command += [] if by_signal else ["--time-limit", str(delay)]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        with subprocess.Popen(
            command, cwd=folder, stdout=output, stderr=errors, preexec_fn=confine
        ) as process:
            due = time.monotonic() + delay
            try:
                process.wait(delay if by_signal else None)
            except subprocess.TimeoutExpired:
                process.send_signal(signal.SIGTERM)
        overrun = time.monotonic() - due
        output.seek(0)
        errors.seek(0)
        return Ending(process.returncode, output.read(), errors.read(), overrun)


def main(coalix: str, word: str = "") -> None:
    """Prints the table."""
    coalix = str(Path(coalix).resolve())
    with tempfile.TemporaryDirectory() as name:
        write_inputs(coalix, Path(name))
        print("overrun  delay  run")
        for run in (run for run in RUNS if word in run):
            overruns = []
            for turn, delay in enumerate(DELAYS):
                by_signal = turn % 2 == 1 or not has_time_limit(run)
                ending = stop(coalix, Path(name), run, delay, by_signal=by_signal)
                overruns.append((ending.overrun, delay))
                if ending.overrun < 0:
                    break
            overrun, delay = max(overruns)
            print(f"{overrun:7.2f}  {delay:5}  {run}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
