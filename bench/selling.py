"""Times `coalix sell` on seeded requests, beside QuantEcon's sparse DiscreteDP if asked.

    python bench/selling.py build/bin/coalix GOODS UNITS REQUESTS [--peer] [OPTION...]

Other options go to `coalix sell`. A request is for up to four goods, and up to `--most` units of
each. Coalix's time is of its whole solve, with first come, first served. The peer's is of its
Bellman steps alone, and its memory is that of its model's arrays alone.
"""

import argparse
import json
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Request = tuple[NDArray[np.int64], float, float]


def seeded_requests(goods: int, count: int, most: int) -> list[Request]:
    """Each has its units of each good, its value and its chance."""
    random = np.random.default_rng(1)
    requests = []
    for chance in random.dirichlet(np.ones(count + 1))[:count]:
        units = np.zeros(goods, np.int64)
        wanted = random.choice(goods, random.integers(1, min(4, goods) + 1), replace=False)
        units[wanted] = random.integers(1, most + 1, len(wanted))
        requests.append((units, float(units.sum() * random.integers(50, 150)), float(chance)))
    return requests


def run_coalix(
    program: str, stock: list[int], requests: list[Request], options: list[str]
) -> tuple[float, float, float]:
    """The revenue, the seconds, and the process's peak bytes."""
    with tempfile.TemporaryDirectory() as name:
        rows, goods = Path(name) / "requests.csv", Path(name) / "goods.csv"
        names = [f"g{good}" for good in range(len(stock))]
        goods.write_text("good,quantity\n" + "".join(map("{},{}\n".format, names, stock)))
        lines = [[*names, "value", "probability"], *([*units, *rest] for units, *rest in requests)]
        rows.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
        command = [program, "sell", str(rows), "--goods", str(goods), "--json", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            peak = 0.0
            while process.poll() is None:
                status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2]
                peak = max([peak, *(1024.0 * int(kb) for kb in status.split()[:1])])
                time.sleep(0.01)
            result = json.loads(process.communicate()[0])
    return result["value"], result["seconds"]["solve"], peak


def run_peer(stock: list[int], requests: list[Request], periods: int) -> tuple[float, float, float]:
    """The same for the sparsest model: a step draws a request, and the next step answers it."""
    warnings.filterwarnings("ignore", "infinite horizon")
    from quantecon.markov import DiscreteDP
    from scipy import sparse

    shape = [units + 1 for units in stock]
    count, kinds = int(np.prod(shape)), len(requests)
    stocks = np.arange(count)
    left = np.array(np.unravel_index(stocks, shape)).T
    # State x waits, and state (1 + j) * count + x has request j, or for j = kinds none.
    chances = [chance for *_, chance in requests]
    blocks = [sparse.eye(count) * chance for chance in (0, *chances, 1 - sum(chances))]
    moves, states, rewards = [sparse.hstack(blocks, "csr")], [stocks], [np.zeros(count)]
    moves[0].eliminate_zeros()
    actions = [np.zeros(count, int)]

    def add(kind: int, action: int, own: NDArray[np.int64], offset: int, reward: float) -> None:
        entries = (np.ones(len(own)), own - offset, np.arange(len(own) + 1))
        moves.append(sparse.csr_matrix(entries, (len(own), (kinds + 2) * count)))
        states.append((1 + kind) * count + own)
        actions.append(np.full(len(own), action))
        rewards.append(np.full(len(own), reward))

    for kind in range(kinds + 1):
        add(kind, 0, stocks, 0, 0.0)
    for kind, (units, value, _) in enumerate(requests):
        offset = int(np.ravel_multi_index(tuple(units), shape))
        add(kind, 1, stocks[(left >= units).all(1)], offset, value)
    model = DiscreteDP(
        np.concatenate(rewards),
        sparse.vstack(moves, "csr"),
        1,
        np.concatenate(states),
        np.concatenate(actions),
    )
    now, later = np.zeros((2, model.num_states))
    model.bellman_operator(later)  # compiles it
    start = time.perf_counter()
    for _ in range(2 * periods):
        now, later = model.bellman_operator(now, Tv=later), now
    seconds = time.perf_counter() - start
    arrays = (model.Q.data, model.Q.indices, model.Q.indptr, model.R, model.a_indptr, now, later)
    return float(now[count - 1]), seconds, sum(array.nbytes for array in arrays)


def main() -> None:
    """Print a line for each solver."""
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("program")
    for name in "goods", "units", "requests":
        parser.add_argument(name, type=int)
    parser.add_argument("--most", type=int, default=1)
    parser.add_argument("--periods", type=int, default=100)
    parser.add_argument("--peer", action="store_true")
    given, options = parser.parse_known_args()
    stock = [given.units] * given.goods
    requests = seeded_requests(given.goods, given.requests, given.most)
    options += ["--periods", str(given.periods)]
    runs = {"coalix": run_coalix(given.program, stock, requests, options)}
    if given.peer:
        runs["quantecon"] = run_peer(stock, requests, given.periods)
    for name, (revenue, seconds, size) in runs.items():
        period = 1000 * seconds / given.periods
        print(f"{name:<10}{period:9.2f} ms a period {size / 1e6:8.0f} MB   revenue {revenue:.12g}")


if __name__ == "__main__":
    main()
