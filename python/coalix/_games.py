"""Games, from Python's data, from files and from generators."""

from __future__ import annotations

import os
from collections.abc import (
    Callable,
    Collection,
    Hashable,
    Iterable,
    Iterator,
    Mapping,
    MappingView,
    Sequence,
)
from numbers import Integral
from typing import Any, Literal, NoReturn, SupportsFloat, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _frames, _graphs, _native
from ._errors import InputError, warn_of
from ._names import Names, columns, declared, is_group, labels, named, sparse_rows
from ._options import Format, Missing, Order, Path, encoded

Entries = Mapping[Any, Any] | Iterable[tuple[Collection[Hashable], Any]]


def _agents_of(
    maker: str, agents: int | Iterable[Hashable], function: object
) -> tuple[tuple[Hashable, ...] | None, int]:
    """Give their names, if they have any, and their number."""
    names = declared(agents, "agents") if isinstance(agents, Iterable) else None
    count: Any = agents if names is None else len(names)
    if not (isinstance(count, Integral) and 0 <= int(count) < 2**31 and callable(function)):
        raise InputError(f"{maker} takes the agents or their number, and then a function")
    return names, int(count)


class Game:
    """A value for each coalition of some agents.

    `read`, `generate` and the `from_` methods make one. `solve` does so itself for a table or a
    dict. Minus infinity (plus infinity when minimising) forbids a coalition.
    """

    _make: Callable[[], _native.Game]
    _names: Names
    _description: str

    def __init__(self) -> None:
        """Refuse, since there is no one way to make a game."""
        raise TypeError("make a Game with read, generate or one of its from_ methods")

    @classmethod
    def _of(
        cls,
        native: _native.Game,
        names: Names | None,
        afresh: Callable[[], _native.Game] | None = None,
    ) -> Game:
        game = object.__new__(cls)
        game._make = afresh or (lambda: native)
        game._names = named(names, native.agents, "agents")
        game._description = native.description
        warn_of(native.notes)
        return game

    @classmethod
    def from_table(
        cls,
        values: ArrayLike,
        *,
        names: Iterable[Hashable] | None = None,
        order: Order | None = None,
    ) -> Game:
        """Make a game of 2^n values, indexed by the coalition's bitmask.

        A contiguous array of NumPy, PyTorch, CuPy or JAX is viewed where it is, on the host or a
        GPU, and is never written to. With 2^n - 1 values, `order` must say whether they run
        1, 2, 12, 3, ... ("binary") or 1, 2, 3, 12, ... ("size").
        """
        agents, array = declared(names), _arrays.contiguous(values)

        def make() -> _native.Game:
            reading = _native.ReadOptions(order=order, names=labels(agents))
            return _native.Game.from_table(_arrays.view(array), reading)

        # Each solve then waits for what has been queued for the array since.
        return cls._of(make(), agents, make if _arrays.is_on_gpu(array) else None)

    @classmethod
    def from_list(
        cls,
        entries: Entries,
        *,
        names: Iterable[Hashable] | None = None,
        missing: Missing | None = None,
    ) -> Game:
        """Make a game of a dict from coalition to value, or of such pairs.

        A coalition is a tuple or a set of any hashable names. One that is not listed is forbidden,
        or with `missing="zero"` worth 0. `names` declares every agent, and their order.
        """
        pairs = _frames.items(entries) if hasattr(entries, "items") else entries
        coalitions, values = columns(pairs, ("coalition", "value"))
        agents, rows = sparse_rows(coalitions, values, declared(names), "coalition")
        return cls._of_rows(rows, agents, missing)

    @classmethod
    def from_memberships(
        cls,
        matrix: ArrayLike,
        values: ArrayLike,
        *,
        names: Iterable[Hashable] | None = None,
        missing: Missing | None = None,
    ) -> Game:
        """Make a game of a 0/1 matrix, with a row for each value and a column for each agent."""
        _frames.check_same_rows(matrix, values)
        matrix, agents = _frames.by_columns(matrix, declared(names))
        ticks = _arrays.on_host(matrix)
        if ticks.ndim != 2:
            raise InputError(f"the matrix needs two dimensions, but its shape is {ticks.shape}")
        row, column = ticks.nonzero()
        if (stray := np.flatnonzero(ticks[row, column] != 1)).size:
            i, j = row[stray[0]], column[stray[0]]
            raise InputError(f"the matrix has {ticks[i, j]} at [{i}, {j}], but takes only 0 and 1")
        rows = _native.SparseRows(
            column.astype(np.intc),
            np.bincount(row, minlength=len(ticks)).cumsum(),
            _arrays.doubles(values, len(ticks), "row"),
        )
        return cls._of_rows(rows, named(declared(agents), ticks.shape[1], "agents"), missing)

    @classmethod
    def _of_rows(cls, rows: _native.SparseRows, agents: Names, missing: Missing | None) -> Game:
        reading = _native.ReadOptions(missing=missing, names=labels(agents))
        return cls._of(_native.Game.from_list(rows, reading), agents)

    @classmethod
    def from_pairs(
        cls,
        weights: Any,
        *,
        names: Iterable[Hashable] | None = None,
        modularity: bool = False,
        resolution: float | None = None,
        directed: bool = False,
        value_column: str | None = None,
    ) -> Game:
        """Make a game of up to 5,000 agents, in which a coalition is worth the pairs within it.

        `weights` is a graph of NetworkX or igraph, whose edges weigh their attribute "weight", or
        `value_column`, or else 1. Or it is a matrix, dense or sparse, which is taken as a file of
        the format "matrix" is: if it is symmetric or triangular each pair counts once, unless it
        is `directed`. With `modularity` a partition is worth Newman's Q, at this `resolution`.
        """
        if _graphs.is_graph(weights):
            graph = _graphs.Graph.of(weights)
            names = declared(graph.nodes if names is None else names) or ()
            _native.check_matrix_size(len(names))
            weights, directed = graph.matrix(names, value_column), directed or graph.is_directed
        elif value_column is not None:
            raise InputError("`value_column` applies only to a graph of NetworkX or igraph")
        elif _graphs.is_sparse(weights):
            _native.check_matrix_size(max(weights.shape))
            weights = weights.toarray()
        ordered, agents = _frames.by_columns(weights, declared(names))
        agents = declared(agents)
        matrix = _arrays.on_host(_frames.rows_as_columns(ordered, weights))
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            raise InputError(f"pair weights are a square matrix, but the shape is {matrix.shape}")
        native = _native.Game.from_pairs(
            np.require(matrix, float, ["C", "A"]).ravel(),
            len(matrix),
            matrix.dtype.char == "f",
            _native.ReadOptions(
                modularity=modularity,
                resolution=resolution,
                directed=directed,
                names=labels(agents),
            ),
        )
        return cls._of(native, agents)

    @classmethod
    def from_function(
        cls,
        agents: int | Iterable[Hashable],
        function: Callable[[NDArray[np.int64]], ArrayLike],
    ) -> Game:
        """Make a game that is never stored, of a number of agents or of their names.

        `function` gets a vector of bitmasks, mostly 65,536 at a time, and returns their values.
        Unless `threads=1`, it is called on several threads at once. Within one solve it must
        always give a coalition the same value. What it raises passes through `solve`.
        """
        names, count = _agents_of("from_function", agents, function)

        def evaluate(raw: bytearray) -> NDArray[np.float64]:
            masks = np.frombuffer(raw, np.int64)
            return _arrays.doubles(function(masks), len(masks), "mask that the function gets")

        def make() -> _native.Game:
            return _native.Game.from_function(count, evaluate, labels(names))

        # A native game that was kept would hide the function from the garbage collector.
        return cls._of(make(), names, make)

    @classmethod
    def from_callable(
        cls, agents: int | Iterable[Hashable], function: Callable[[tuple[Any, ...]], float]
    ) -> Game:
        """Make a game whose values are costly to find, of a number of agents or of their names.

        `function` gets a tuple of members, in the agents' order, and returns their value. A solve
        calls it on its own thread, only for coalitions that the rules allow, and once at most for
        each. What it raises passes through `solve`.
        """
        names, count = _agents_of("from_callable", agents, function)
        everyone = range(count) if names is None else names

        def evaluate(indices: list[int]) -> float:
            members = tuple(everyone[index] for index in indices)
            value: Any = function(members)
            if not isinstance(value, SupportsFloat):
                raise InputError(
                    f"the function gave {value!r:.80} for {members!r:.80}, not a number"
                )
            return float(value)

        def make() -> _native.Game:
            return _native.Game.from_callable(count, evaluate, labels(names))

        return cls._of(make(), names, make)

    @property
    def agents(self) -> int:
        """The number of agents."""
        return len(self._names)

    @property
    def names(self) -> tuple[Any, ...]:
        """Each agent's name: as it was given, a string from a file, or else its index."""
        return self._names

    def __reduce__(self) -> NoReturn:
        """Refuse, since a game may view a file or a GPU's memory."""
        raise TypeError("a Game cannot be pickled; send what it is made of, and make it again")

    def __repr__(self) -> str:
        """Say where the game came from."""
        return f"<coalix.Game: {self._description}>"


def _lists_coalitions(game: Any) -> bool:
    if isinstance(game, Mapping):
        return True
    if hasattr(game, "items"):  # a Series of pandas, which may be indexed by coalitions
        first = next(iter(game.items()), None)
    else:
        first = game[0] if isinstance(game, Sequence) and game else None
    return isinstance(first, tuple | list) and len(first) == 2 and is_group(first[0])


def as_game(game: Any, **reading: Any) -> Game:
    """Make a game of a table, a list or a graph, with those options for reading that are set."""
    given = {
        name: value for name, value in reading.items() if value is not None and value is not False
    }
    if isinstance(game, str | os.PathLike):
        raise InputError("a file must be read first: coalix.solve(coalix.read(path))")
    if callable(game):
        raise InputError("a function needs its agents: coalix.Game.from_function(agents, function)")

    def refuse(options: Iterable[str], why: str) -> None:
        for option in options:
            if option in given:
                raise InputError(f"`{option}` {why}")

    if isinstance(game, Game):
        refuse(given, "must be given when the game is read or made")
        return game
    of_pairs = given.keys() & {"modularity", "resolution", "directed", "value_column"}
    if of_pairs or _graphs.is_graph(game) or _graphs.is_sparse(game):
        refuse(["order", "missing"], "does not apply to pair weights")
        return Game.from_pairs(game, **given)
    if isinstance(game, Iterator | MappingView):
        game = list(cast(Iterable[Any], game))
    if _lists_coalitions(game):
        refuse(["order"], "applies only to a table of values")
        return Game.from_list(game, **given)
    refuse(["missing"], "applies only to a dict or a list of coalitions")
    return Game.from_table(game, **given)


def read(
    path: Path,
    *,
    format: Format | None = None,
    order: Order | None = None,
    dtype: Literal["int32", "int64", "float32", "float64"] | None = None,
    keys: Literal["names", "words", "chars", "mask"] | None = None,
    missing: Missing | None = None,
    names: Iterable[Hashable] | None = None,
    coalition_column: str | None = None,
    value_column: str | None = None,
    modularity: bool = False,
    resolution: float | None = None,
    directed: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Game:
    """Read a game from a file, with the command line's options for reading.

    What is not given is worked out from the file, or asked for by an InputError if that would
    take a guess. What the file's author may not have meant is an InputWarning.
    """
    agents = declared(names)
    reading = _native.ReadOptions(
        format=format,
        order=order,
        dtype=dtype,
        keys=keys,
        missing=missing,
        names=labels(agents),
        coalition_column=coalition_column,
        value_column=value_column,
        modularity=modularity,
        resolution=resolution,
        directed=directed,
        encoding=encoding,
        sheet=sheet,
    )
    native = _native.Game.read(encoded(path), reading)
    return Game._of(native, agents or tuple(native.names))


def generate(name: str, agents: int, seed: int = 1) -> Game:
    """Make a seeded random game, which is never stored. `coalix info` lists the names."""
    return Game._of(_native.Game.generate(name, agents, seed), None)
