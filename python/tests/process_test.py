"""Threads, signals, forks and the command."""

import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import optimum, random_table

import coalix

COMMAND = [sys.executable, "-m", "coalix"]
ENDLESS = {
    "solve": lambda: coalix.solve(coalix.generate("trucks", 27), method="dp", device="cpu"),
    "function": lambda: coalix.solve(coalix.Game.from_function(38, np.sin), device="cpu"),
    "cover": lambda: coalix.superadditive_cover(coalix.generate("trucks", 26), device="cpu"),
    "batch": lambda: coalix.solve_batch(np.zeros((50_000, 2**14), "i1"), device="cpu", threads=1),
    "auction": lambda: coalix.auction(
        coalix.generate_auction("synergies", 24, 20), method="dp", device="cpu"
    ),
}


@pytest.mark.parametrize("job", ENDLESS)
def test_ctrl_c_from_another_thread_ends_a_long_job(job):
    """Each job takes minutes, and that thread gets to run only if the GIL is released."""
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            ENDLESS[job]()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


def test_many_threads_may_solve_at_once():
    tables = random_table(7, rows=[12])
    games = [coalix.Game.from_function(7, table.take) for table in tables]
    with ThreadPoolExecutor(4) as pool:
        values = [result.value for result in pool.map(coalix.solve, [*tables, *games])]
    assert values == [optimum(table) for table in tables] * 2


def test_a_forked_child_can_solve_after_its_parent_has():
    script = """
import os, signal, coalix
def solve(): return coalix.solve(coalix.generate("ndcs", 18), device="cpu", threads=3).value
best = solve()
if os.fork() == 0:
    signal.alarm(60)
    os._exit(solve() != best)
assert os.wait()[1] == 0 and solve() == best
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "game",
    ["generate('trucks', 12)", "generate('trucks', 26)", "Game.from_function(27, numpy.sin)"],
)
def test_python_may_exit_while_a_daemon_thread_solves(game):
    script = f"""
import threading, time, coalix, numpy
def solve():
    while True: coalix.solve(coalix.{game}, method="dp", device="cpu")
class SlowExit:
    def __del__(self, sleep=time.sleep): sleep(0.2)
threading.Thread(target=solve, daemon=True).start()
time.sleep(0.1)
coalix.held = SlowExit()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("values", "code", "status"),
    [("0 2 3 4", 0, "optimal"), ("0 x", 2, "error"), ("0 -inf", 3, "infeasible")],
)
def test_the_command_has_the_programs_exit_codes(values, code, status):
    solve = [*COMMAND, "solve", "-", "--format", "text", "--json"]
    done = subprocess.run(solve, input=values, capture_output=True, text=True, check=False)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (code, status)


def test_the_command_reports_after_ctrl_c_and_dies_by_it():
    solve = [*COMMAND, "solve", "-", "--format", "text", "--json"]
    with subprocess.Popen(solve, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"0 " * 2**20)  # more than a pipe holds, so it has begun to read
        process.send_signal(signal.SIGINT)
        assert json.loads(process.stdout.read())["status"] == "interrupted"
    assert process.returncode == -signal.SIGINT


def test_the_package_and_the_command_have_one_version():
    printed = subprocess.check_output([*COMMAND, "--version"], text=True)
    assert printed == f"coalix {coalix.__version__}\n"
