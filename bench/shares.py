"""Times the nucleolus of four kinds of table, beside coopgame-py if that is installed.

    pip install coopgame-py
    python bench/shares.py build/bin/coalix AGENTS [OPTION...]

The options go to `coalix share`. No time includes reading. The peer runs for up to 22 agents.
"""

import importlib
import importlib.util
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]
MOST_FOR_PEER = 22


def folded(amounts: Table, combine: np.ufunc) -> Table:
    """Each coalition's amounts, combined, by bitmask."""
    table = np.zeros(1 << len(amounts))
    for agent, amount in enumerate(amounts):
        combine(table[: 1 << agent], amount, out=table[1 << agent : 2 << agent])
    return table


def games(agents: int) -> Iterator[tuple[str, Table]]:
    """Seeded games in which all together have enough to share."""
    random = np.random.default_rng(1)
    table = folded(np.ones(agents), np.add)
    table *= random.random(len(table))
    table[1 << np.arange(agents)], table[-1] = 0, agents
    yield "random", table
    table = folded(random.integers(1, 100, agents).astype(float), np.add)
    table -= table[-1] // 2
    yield "bankruptcy", np.maximum(table, 0, out=table)
    table = folded(random.integers(1, 100, agents).astype(float), np.maximum)
    yield "airport", np.negative(table, out=table)
    table = folded(random.integers(1, 20, agents).astype(float), np.add)
    yield "voting", np.greater(table, table[-1] / 2, out=table)


def main(program: str, agents: str, *options: str) -> None:
    """Print a line for each game."""
    races = int(agents) <= MOST_FOR_PEER and importlib.util.find_spec("coopgame")
    for name, table in games(int(agents)):
        with tempfile.TemporaryDirectory() as folder:
            np.save(path := Path(folder) / "game.npy", table)
            command = [program, "share", str(path), "--payoffs", "nucleolus", "--json", *options]
            result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        line = f"{name:<11} {result['seconds']['solve']:7.3f} s"
        if races:
            peer = importlib.import_module("coopgame")
            game = peer.Game(table[1:].tolist(), order="binary")
            start = time.perf_counter()
            payoffs = np.array(peer.nucleolus(game)["allocation"])
            seconds = time.perf_counter() - start
            apart = np.abs(payoffs - list(result["payoffs"].values())).max()
            line += f"   coopgame-py {seconds:7.3f} s, with payoffs up to {apart:.1g} apart"
        print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
