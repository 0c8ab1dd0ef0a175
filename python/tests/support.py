"""Plain loops that the package is compared with."""

from pathlib import Path

import numpy as np

EXAMPLES = Path(__file__).parents[2] / "examples"


def random_table(agents, seed=0, rows=()):
    """Whole numbers, so that every type holds them and every sum is exact."""
    sizes = np.array([mask.bit_count() for mask in range(2**agents)])
    return (np.random.default_rng(seed).integers(0, 10, (*rows, 2**agents)) * sizes).astype(float)


def cover(table, best=max):
    found = [0.0]
    for agents in range(1, len(table)):
        parts = (part for part in range(1, agents + 1) if part & agents == part)
        found.append(best(float(table[part]) + found[agents ^ part] for part in parts))
    return found


def optimum(table, best=max):
    return cover(table, best)[-1]


def members(result):
    return [coalition.members for coalition in result.coalitions]
