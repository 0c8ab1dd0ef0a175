"""The best partition of one game, and of each subset of its agents."""

import json
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import LimitError, in_python_terms
from ._games import Entries, Game, as_game
from ._names import Names
from ._options import Device, Method, Missing, Order, Path
from ._results import Alternative, Coalition, Result, Seconds
from ._task import Groups, task_of


def _result(fields: Mapping[str, Any], names: Names) -> Result:
    """Make it of the command line's JSON, in which the agents are numbered."""

    def number(key: str) -> float | None:
        return None if fields.get(key) is None else float(fields[key])

    def coalition(entry: Mapping[str, Any]) -> Coalition:
        members = tuple(names[int(agent)] for agent in entry["members"])
        return Coalition(members, float(entry["value"]), entry.get("line"))

    def amounts(key: str) -> dict[Hashable, float] | None:
        if fields.get(key) is None:
            return None
        return dict(zip(names, map(float, fields[key].values()), strict=True))

    return Result(
        status=fields["status"],
        sense=fields["sense"],
        value=number("value"),
        bound=number("bound"),
        agents=len(names),
        coalitions=[coalition(entry) for entry in fields["coalitions"] or ()],
        method=fields["method"],
        device=fields["device"],
        layout=fields["layout"],
        seconds=Seconds(fields["seconds"]["solve"], fields["seconds"]["upload"]),
        message=in_python_terms(fields["message"]) if "message" in fields else None,
        prices=amounts("prices"),
        alternatives=[
            Alternative(float(other["value"]), [coalition(entry) for entry in other["coalitions"]])
            for other in fields.get("alternatives") or ()
        ],
        payoffs=amounts("payoffs"),
        epsilon=number("epsilon"),
        stable=fields.get("stable"),
        blocking=coalition(fields["blocking"]) if fields.get("blocking") else None,
        payoff_rule=fields.get("payoff_rule"),
        notes=tuple(map(in_python_terms, fields["notes"])),
    )


def solve(
    game: Game | ArrayLike | Entries,
    *,
    minimize: bool = False,
    min_size: int | None = None,
    max_size: int | None = None,
    min_coalitions: int | None = None,
    max_coalitions: int | None = None,
    together: Groups | None = None,
    apart: Groups | None = None,
    connected: Groups | Path | None = None,
    top: int | None = None,
    payoffs: Literal["core", "shapley"] | None = None,
    device: Device = "auto",
    method: Method = "auto",
    layout: str | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    names: Iterable[Hashable] | None = None,
    order: Order | None = None,
    missing: Missing | None = None,
) -> Result:
    """Find the partition of the agents whose coalitions' values have the best sum.

    Args:
        game: A Game, a table as for `Game.from_table`, or a dict as for `Game.from_list`.
        minimize: The values are costs.
        min_size: The fewest members of a coalition.
        max_size: The most members of a coalition.
        min_coalitions: The fewest coalitions.
        max_coalitions: The most coalitions.
        together: Groups of names. Each group shares a coalition.
        apart: Groups of names. No two of a group share a coalition.
        connected: A graph in which each coalition must be connected: pairs of names, an object
            whose `edges` are those, or the path of a list of edges.
        top: List this many of the best partitions, as `alternatives`.
        payoffs: Share out each coalition's value, by the least core or by Shapley values.
        device: "auto" takes the faster one.
        method: "auto" prunes, and turns to the dynamic program when that would be faster.
        layout: Run the dynamic program on this memory layout.
        threads: CPU threads. By default, one for each core.
        time_limit: After this many seconds, give the best partition so far and a bound.
        names: For a table or a dict: every agent's name.
        order: For a table: the order of its values.
        missing: For a dict: what a coalition that it leaves out is worth.

    Returns:
        The result. Its `status` says whether it is proved, and a limit raises nothing.

    Raises:
        InputError: A value or an option is not valid.
        DeviceError: The GPU failed.
    """
    game = as_game(game, names=names, order=order, missing=missing)
    task = task_of(
        game,
        together,
        apart,
        connected,
        minimize=minimize or None,
        min_size=min_size,
        max_size=max_size,
        min_coalitions=min_coalitions,
        max_coalitions=max_coalitions,
        top=top,
        payoffs=payoffs,
        device=device,
        method=method,
        layout=layout,
        threads=threads,
        time_limit=time_limit,
    )
    return _result(json.loads(task.solve()), game.names)


def superadditive_cover(
    game: Game | ArrayLike | Entries,
    *,
    minimize: bool = False,
    min_size: int | None = None,
    max_size: int | None = None,
    together: Groups | None = None,
    apart: Groups | None = None,
    connected: Groups | Path | None = None,
    device: Device = "auto",
    layout: str | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    names: Iterable[Hashable] | None = None,
    order: Order | None = None,
    missing: Missing | None = None,
) -> NDArray[np.float64]:
    """Find the optimum of every subset of the agents, as a NumPy array that is indexed by bitmask.

    A subset with no partition gets the infinity that forbids. The options are those of `solve`.
    If time or memory runs out, or there is no GPU to be had, LimitError is raised.
    """
    status, message, values = task_of(
        as_game(game, names=names, order=order, missing=missing),
        together,
        apart,
        connected,
        minimize=minimize or None,
        min_size=min_size,
        max_size=max_size,
        device=device,
        layout=layout,
        threads=threads,
        time_limit=time_limit,
    ).cover()
    if status != "optimal":
        raise LimitError(f"{status}: {in_python_terms(message)}")
    return values
