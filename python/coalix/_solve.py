"""The best partition of one game and of each subset of its agents, and who gets what."""

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import LimitError
from ._games import Entries, Game, as_game
from ._names import Names
from ._options import Device, Method, Missing, Order, Path, Payoffs, encoded
from ._progress import Callback, reporting
from ._results import Alternative, Coalition, Result, Tempted, ending, known
from ._rules import Attributes, Groups, add_rules
from ._start import Partition, claimed_coalitions


def _result(fields: Mapping[str, Any], names: Names, rule: Payoffs | None) -> Result:
    """Make it of the fields of the C++ Result, in which the agents are numbered."""

    def coalition(members: list[int], value: float, line: int | None) -> Coalition:
        return Coalition(tuple(names[agent] for agent in members), value + 0.0, line)

    def by_name(amounts: list[float]) -> dict[Hashable, float]:
        return {name: amount + 0.0 for name, amount in zip(names, amounts, strict=True)}

    def if_known(amounts: list[float]) -> dict[Hashable, float | None] | None:
        return dict(zip(names, map(known, amounts), strict=True)) if amounts else None

    value, payoffs, blocking = known(fields["value"]), fields["payoffs"], fields["blocking"]
    tempted = fields["tempted"]
    has_payoffs = rule is not None and value is not None and len(payoffs) == len(names)
    return Result(
        sense="minimize" if fields["minimize"] else "maximize",
        value=value,
        bound=known(fields["bound"]),
        gap=known(fields["gap"]),
        agents=len(names),
        coalitions=[coalition(*part) for part in fields["coalitions"]],
        method=None if fields["method"] == "auto" else fields["method"],
        layout=fields["layout"] or None,
        prices=by_name(fields["prices"]) if fields["prices"] else None,
        alternatives=[
            Alternative(total + 0.0, [coalition(*part) for part in parts])
            for total, parts in fields["alternatives"]
        ],
        payoffs=by_name(payoffs) if has_payoffs else None,
        epsilon=known(fields["epsilon"]),
        stable=None if math.isnan(fields["epsilon"]) else blocking is None,
        blocking=blocking and coalition(*blocking),
        payoff_rule=rule,
        alone=if_known(fields["alone"]),
        errors=if_known(fields["errors"]),
        tempted=tempted and Tempted(coalition(*tempted).members, fields["excess"]),
        shared=fields["shared"],
        notes=tuple(fields["notes"]),
        names=names,
        **ending(fields),
    )


def _run(
    game: Game,
    options: _native.Options,
    partition: Partition | None,
    rule: Payoffs | None,
    progress: Callback | bool | None,
    *,
    only_shares: bool = False,
    is_endless: bool = False,
) -> Result:
    native = game._make()
    keyword = "partition" if only_shares else "start"
    claimed = None
    if partition is not None:
        claimed = claimed_coalitions(partition, game.names, native.names, keyword)
    with reporting(progress, is_endless=is_endless) as report:
        fields = native.solve(options, claimed, only_shares, report)
    result = _result(fields, game.names, rule)
    if interrupt := fields["interrupt"]:
        interrupt.result = result
        raise interrupt
    return result


def solve(
    game: Game | ArrayLike | Entries,
    *,
    minimize: bool = False,
    maximize: bool = False,
    min_size: int | None = None,
    max_size: int | None = None,
    min_coalitions: int | None = None,
    max_coalitions: int | None = None,
    together: Groups | None = None,
    apart: Groups | None = None,
    connected: Groups | Path | None = None,
    attributes: Attributes = None,
    quota: str | Iterable[str] | None = None,
    top: int | None = None,
    payoffs: Payoffs | None = None,
    samples: int | None = None,
    device: Device = "auto",
    method: Method = "auto",
    layout: str | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    gap: float | None = None,
    start: Partition | None = None,
    checkpoint: Path | None = None,
    checkpoint_every: float | None = None,
    random_seed: int | None = None,
    progress: Callback | bool | None = None,
    names: Iterable[Hashable] | None = None,
    order: Order | None = None,
    missing: Missing | None = None,
    modularity: bool = False,
    resolution: float | None = None,
    directed: bool = False,
    value_column: str | None = None,
) -> Result:
    """Find the partition of the agents whose coalitions' values have the best sum.

    Args:
        game: A Game, a table as for `Game.from_table`, a dict as for `Game.from_list`, or a graph
            as for `Game.from_pairs`.
        minimize: The values are costs.
        maximize: They are not. A file whose values are headed "cost" needs one of the two.
        min_size: The fewest members of a coalition.
        max_size: The most members of a coalition.
        min_coalitions: The fewest coalitions.
        max_coalitions: The most coalitions.
        together: Groups of names. Each group shares a coalition.
        apart: Groups of names. No two of a group share a coalition.
        connected: A graph in which each coalition must be connected: pairs of names, an object
            whose `edges` are those, or the path of a list of edges.
        attributes: What `quota` goes by: the path of a table with a row for each agent, a frame, or
            a dict such as {"Ada": {"role": "lead"}}.
        quota: Such as "role=lead:1..2", or several: each coalition has so many such members.
        top: List this many of the best partitions, as `alternatives`.
        payoffs: Share out each coalition's value, by the least core, the nucleolus or Shapley
            values.
        samples: Estimate Shapley values from so many orders of the agents.
        device: "auto" takes the faster one.
        method: "auto" prunes, and turns to the dynamic program when that would be faster.
            "mip" is HiGHS, and "evolve" a heuristic alone.
        layout: Run the dynamic program on this memory layout.
        threads: CPU threads. By default, one for each core.
        time_limit: After this many seconds, give the best partition so far and a bound.
        gap: Stop once the bound is this near to the value: 0.01 is 1%.
        start: An earlier result, or a list of groups of names. The result is never worse.
        checkpoint: A file to save progress in, and to go on from if it is there.
        checkpoint_every: The seconds between two saves, 60 by default.
        random_seed: For the heuristics and the samples. The optimum does not depend on it.
        progress: A function that gets a `Progress` now and then, and may return False to stop. By
            default a long solve shows a bar on a terminal or in a notebook. False hides it.
        names: For a table or a dict: every agent's name.
        order: For a table: the order of its values.
        missing: For a dict: what a coalition that it leaves out is worth.
        modularity: For a graph or a matrix: find its communities by Newman's Q.
        resolution: With `modularity`: above 1 for smaller communities, below 1 for larger.
        directed: For a matrix: the two directions of a pair add.
        value_column: For a graph: the attribute that holds the edges' weights.

    Returns:
        The result. Its `status` says whether it is proved, and a limit raises nothing.

    Raises:
        InputError: A value or an option is not valid.
        DeviceError: The GPU failed.
        KeyboardInterrupt: Its attribute `result` holds the best partition so far.
    """
    game = as_game(
        game,
        names=names,
        order=order,
        missing=missing,
        modularity=modularity,
        resolution=resolution,
        directed=directed,
        value_column=value_column,
    )
    options = _native.Options(
        minimize=minimize,
        maximize=maximize,
        min_size=min_size,
        max_size=max_size,
        min_coalitions=min_coalitions,
        max_coalitions=max_coalitions,
        top=top,
        payoffs=payoffs,
        samples=samples,
        device=device,
        method=method,
        layout=layout,
        threads=threads,
        time_limit=time_limit,
        gap=gap,
        checkpoint=None if checkpoint is None else encoded(checkpoint),
        checkpoint_every=checkpoint_every,
        random_seed=random_seed,
    )
    add_rules(options, game, together, apart, connected, attributes, quota)
    return _run(game, options, start, payoffs, progress, is_endless=time_limit is None)


def share(
    game: Game | ArrayLike | Entries,
    payoffs: Payoffs = "nucleolus",
    partition: Partition | None = None,
    *,
    samples: int | None = None,
    minimize: bool = False,
    maximize: bool = False,
    min_size: int | None = None,
    max_size: int | None = None,
    min_coalitions: int | None = None,
    max_coalitions: int | None = None,
    together: Groups | None = None,
    apart: Groups | None = None,
    connected: Groups | Path | None = None,
    attributes: Attributes = None,
    quota: str | Iterable[str] | None = None,
    device: Device = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    random_seed: int | None = None,
    progress: Callback | bool | None = None,
    names: Iterable[Hashable] | None = None,
    order: Order | None = None,
    missing: Missing | None = None,
    modularity: bool = False,
    resolution: float | None = None,
    directed: bool = False,
    value_column: str | None = None,
) -> Result:
    """Share out the value of all agents together, or of each coalition of a partition.

    `partition` is a result, or a list of groups of names. The other options are those of `solve`.
    The status is "optimal" once the payoffs are found, and "infeasible" if there are none.
    """
    if isinstance(partition, Result) and not (minimize or maximize):
        minimize, maximize = partition.sense == "minimize", partition.sense == "maximize"
    game = as_game(
        game,
        names=names,
        order=order,
        missing=missing,
        modularity=modularity,
        resolution=resolution,
        directed=directed,
        value_column=value_column,
    )
    options = _native.Options(
        minimize=minimize,
        maximize=maximize,
        min_size=min_size,
        max_size=max_size,
        min_coalitions=min_coalitions,
        max_coalitions=max_coalitions,
        payoffs=payoffs,
        samples=samples,
        device=device,
        threads=threads,
        time_limit=time_limit,
        random_seed=random_seed,
    )
    add_rules(options, game, together, apart, connected, attributes, quota)
    return _run(game, options, partition, payoffs, progress, only_shares=True)


def superadditive_cover(
    game: Game | ArrayLike | Entries,
    *,
    minimize: bool = False,
    maximize: bool = False,
    min_size: int | None = None,
    max_size: int | None = None,
    together: Groups | None = None,
    apart: Groups | None = None,
    connected: Groups | Path | None = None,
    attributes: Attributes = None,
    quota: str | Iterable[str] | None = None,
    device: Device = "auto",
    layout: str | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    names: Iterable[Hashable] | None = None,
    order: Order | None = None,
    missing: Missing | None = None,
    modularity: bool = False,
    resolution: float | None = None,
    directed: bool = False,
    value_column: str | None = None,
) -> NDArray[np.float64]:
    """Find the optimum of every subset of the agents, as a NumPy array that is indexed by bitmask.

    A subset with no partition gets the infinity that forbids. The options are those of `solve`.
    If time or memory runs out, or there is no GPU to be had, LimitError is raised.
    """
    game = as_game(
        game,
        names=names,
        order=order,
        missing=missing,
        modularity=modularity,
        resolution=resolution,
        directed=directed,
        value_column=value_column,
    )
    options = _native.Options(
        minimize=minimize,
        maximize=maximize,
        min_size=min_size,
        max_size=max_size,
        device=device,
        layout=layout,
        threads=threads,
        time_limit=time_limit,
    )
    add_rules(options, game, together, apart, connected, attributes, quota)
    status, message, values = game._make().cover(options)
    if status != "optimal":
        raise LimitError(f"{status}: {message}")
    return values
