"""Many small games in one call."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._errors import InputError
from ._options import Device, Order
from ._results import BatchResult, ending


def solve_batch(
    tables: ArrayLike,
    *,
    minimize: bool = False,
    device: Device = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    order: Order | None = None,
    out: tuple[Any, Any] | None = None,
) -> BatchResult:
    """Solve each row of a (games, 2^n) array, on the host or a GPU, as a game of its own.

    The result's `values` and `labels` are new NumPy arrays, unless `out` gives two arrays to write
    them to: float64 of the shape (games,) and int8 of the shape (games, n). With those on the
    tables' GPU, nothing passes through the host. The other options are those of `solve`.
    """
    options = _native.BatchOptions(
        minimize=minimize, device=device, threads=threads, time_limit=time_limit
    )
    games = _native.Batch(
        _arrays.view(_arrays.contiguous(tables)), _native.ReadOptions(order=order)
    )
    if out is None:
        out = np.empty(games.shape[0]), np.empty(games.shape, np.int8)
    elif not isinstance(out, tuple | list) or len(out) != 2 or any(a is None for a in out):
        raise InputError("`out` takes two arrays: one for the values, and one for the labels")
    values, labels = out
    fields = games.solve(options, _arrays.exported(values), _arrays.exported(labels))
    return BatchResult(values=values, labels=labels, finished=fields["finished"], **ending(fields))
