"""Races Coalix's modularity against the best of ten runs of igraph's Leiden, on seeded graphs.

Usage: python bench/communities.py build/bin/coalix SECONDS. It needs the package igraph.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import igraph


def planted(nodes: int, groups: int, within: float, between: float) -> igraph.Graph:
    """Gives each node about so many neighbours within her group, and so many outside it."""
    size = nodes // groups
    chances = [
        [within / size if i == j else between / nodes for j in range(groups)] for i in range(groups)
    ]
    return igraph.Graph.SBM(pref_matrix=chances, block_sizes=[size] * groups)


def graphs() -> Iterator[tuple[str, igraph.Graph]]:
    """Gives graphs with strong, weak and no communities."""
    yield "random", igraph.Graph.Erdos_Renyi(200, m=800)
    yield "preferential", igraph.Graph.Barabasi(1000, 3)
    yield "planted", planted(2000, 40, 6, 4)
    yield "small world", igraph.Graph.Watts_Strogatz(1, 3000, 4, 0.05)
    yield "grid", igraph.Graph.Lattice([70, 70], circular=False)
    yield "geometric", igraph.Graph.GRG(5000, 0.025)
    yield "preferential", igraph.Graph.Barabasi(5000, 2)
    yield "tree", igraph.Graph.Barabasi(5000, 1)
    yield "planted", planted(5000, 50, 12, 8)
    yield "random", igraph.Graph.Erdos_Renyi(5000, m=100_000)


def main(coalix: str, seconds: str) -> None:
    """Prints a line for each graph."""
    random.seed(1)
    for name, graph in graphs():
        graph.simplify()
        runs = (graph.community_leiden("modularity", n_iterations=-1) for _ in range(10))
        leiden = max(run.modularity for run in runs)
        with tempfile.NamedTemporaryFile(suffix=".edges") as file:
            graph.write_edgelist(file.name)
            options = ["--modularity", "--json", "--time-limit", seconds]
            run = subprocess.run(
                [coalix, "solve", file.name, *options], capture_output=True, check=False
            )
        result = json.loads(run.stdout)
        print(
            f"{name}, {graph.vcount()} nodes: Coalix {result['value']:.9f} "
            f"(bound {result['bound']:.3f}), Leiden {leiden:.9f}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
