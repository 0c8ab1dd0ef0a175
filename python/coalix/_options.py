"""Keywords, which are checked as the command line's flags are."""

import functools
import os
from typing import Literal

from . import _native

Device = Literal["auto", "cpu", "gpu"]
Method = Literal["auto", "dp", "prune"]
Order = Literal["binary", "size"]
Missing = Literal["forbid", "zero"]
Bids = Literal["xor", "or"]
Path = str | os.PathLike[str]


def flags(*command: str, **options: object) -> _native.Flags:
    """Parse options for a command. One that is None is left out."""
    given = (
        f"--{name.replace('_', '-')}={value}"
        for name, value in options.items()
        if value is not None
    )
    return _parse(*command, *given)


def game_flags(**options: object) -> _native.Flags:
    """Parse options for reading or solving a game."""
    return flags("solve", "GAME", **options)


@functools.lru_cache(maxsize=256)  # parsing takes longer than solving a small game
def _parse(*arguments: str) -> _native.Flags:
    return _native.Flags.parse([os.fsencode(argument) for argument in arguments])
