"""Keywords, which are checked as the command line's flags are."""

import functools
import os
from typing import Literal

from . import _native
from ._errors import InputError

Device = Literal["auto", "cpu", "gpu"]
Method = Literal["auto", "dp", "prune"]
Order = Literal["binary", "size"]
Missing = Literal["forbid", "zero"]
Bids = Literal["xor", "or"]
Path = str | os.PathLike[str]


def encoded(text: Path) -> bytes:
    """Give a path or an option as the system would pass it to a program."""
    if b"\0" in (raw := os.fsencode(text)):
        raise InputError(f"{text!r} has a null character in it")
    return raw


def flags(*command: str, **options: object) -> _native.Flags:
    """Parse options for a command. One that is None is left out."""
    for name, value in options.items():
        if isinstance(value, str) and not value:
            raise InputError(f"`{name}` is empty")
    given = (
        f"--{name.replace('_', '-')}={value}"
        for name, value in options.items()
        if value is not None
    )
    return _parse(*command, *given)


def game_flags(**options: object) -> _native.Flags:
    """Parse options for reading or solving a game."""
    return flags("solve", "GAME", **options)


def auction_flags(**options: object) -> _native.Flags:
    """Parse options for reading or solving an auction."""
    return flags("auction", "FILE", **options)


@functools.lru_cache(maxsize=256)  # parsing takes longer than solving a small game
def _parse(*arguments: str) -> _native.Flags:
    return _native.Flags.parse([encoded(argument) for argument in arguments])
