"""Times one solve in several ways, in turn: on ranks, or with a checkpoint.

    python bench/ranks.py REPEATS "OPTIONS" "WAY"...

Each way is the start of a command, such as "build/bin/coalix solve" or "mpiexec -n 4
build/bin/coalix-mpi solve". CHECKPOINT in one stands for a new file.
The times are the results' own.
"""

import json
import shlex
import statistics
import subprocess
import sys
import tempfile


def main(repeats: str, options: str, *ways: str) -> None:
    """Print each way's times, and whether its partition is the first's."""
    seconds: dict[str, list[float]] = {way: [] for way in ways}
    answers: dict[str, set[str]] = {way: set() for way in ways}
    for way in ways * int(repeats):
        with tempfile.TemporaryDirectory() as folder:
            command = shlex.split(f"{way.replace('CHECKPOINT', folder + '/run')} {options} --json")
            result = json.loads(subprocess.check_output(command))
        seconds[way].append(result["seconds"]["solve"])
        answers[way].add(str(result["coalitions"]))
    for way, times in seconds.items():
        verdict = "same" if answers[way] == answers[ways[0]] else "DIFFERS"
        spread = f"{min(times):.2f} to {max(times):.2f}"
        print(f"{statistics.median(times):8.2f} s ({spread})  {verdict}  {way}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
