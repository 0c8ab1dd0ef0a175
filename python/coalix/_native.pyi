from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

version: str
_Verdict: TypeAlias = tuple[Any, float | None, float | None, str, list[str]]

class Flags:
    @staticmethod
    def parse(arguments: list[bytes], /) -> Flags: ...

class Array:
    def __init__(self, array: object, swapped: bool, /) -> None: ...

class SparseRows:
    def __init__(
        self, indices: NDArray[np.intc], ends: NDArray[np.int64], values: NDArray[np.float64], /
    ) -> None: ...

class Game:
    agents: int
    names: list[str]
    description: str
    notes: list[str]
    @staticmethod
    def read(path: bytes, flags: Flags, names: list[str], /) -> Game: ...
    @staticmethod
    def generate(flags: Flags, /) -> Game: ...
    @staticmethod
    def from_table(array: Array, flags: Flags, names: list[str], /) -> Game: ...
    @staticmethod
    def from_list(rows: SparseRows, flags: Flags, names: list[str], /) -> Game: ...
    @staticmethod
    def from_pairs(
        cells: NDArray[np.float64], side: int, of_floats: bool, flags: Flags, names: list[str], /
    ) -> Game: ...
    @staticmethod
    def from_function(
        agents: int, function: Callable[[bytearray], NDArray[np.float64]], names: list[str], /
    ) -> Game: ...
    def read_links(self, path: bytes, /) -> tuple[list[tuple[int, int]], list[str]]: ...
    def unknown(self, name: str, /) -> str: ...

class Task:
    def __init__(
        self,
        game: Game,
        flags: Flags,
        together: list[list[int]],
        apart: list[list[int]],
        connected: list[tuple[int, int]] | None,
        /,
    ) -> None: ...
    def solve(self) -> str: ...
    def cover(self) -> tuple[str, str, NDArray[np.float64]]: ...
    def verify(self, result: str, /) -> _Verdict: ...

class Auction:
    goods: list[str]
    bidders: list[str]
    notes: list[str]
    @staticmethod
    def read(path: bytes, flags: Flags, goods: list[str], /) -> Auction: ...
    @staticmethod
    def generate(name: str, goods: int, bidders: int, seed: int, /) -> Auction: ...
    @staticmethod
    def from_tables(valuations: Array, /) -> Auction: ...
    @staticmethod
    def from_bids(
        goods: int, bidders: NDArray[np.intc], bundles: SparseRows, flags: Flags, /
    ) -> Auction: ...
    def solve(self, flags: Flags, /) -> dict[str, Any]: ...
    def verify(self, result: str, flags: Flags, /) -> _Verdict: ...

def batch_shape(games: Array, flags: Flags, /) -> tuple[int, int]: ...
def solve_batch(
    games: Array, flags: Flags, values: object, labels: object, /
) -> dict[str, Any]: ...
def run_program(arguments: list[bytes], /) -> int: ...
