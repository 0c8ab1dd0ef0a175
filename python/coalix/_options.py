"""What keywords take. The C++ code checks them, as it does the command line's flags."""

import os
from typing import Literal

from ._errors import InputError

Device = Literal["auto", "cpu", "gpu"]
Method = Literal["auto", "dp", "prune", "mip", "evolve"]
Format = Literal[
    "npy",
    "raw",
    "text",
    "csv",
    "json",
    "spp",
    "edges",
    "matrix",
    "triangle",
    "mtx",
    "pajek",
    "gml",
    "mps",
    "lp",
]
Order = Literal["binary", "size"]
Missing = Literal["forbid", "zero"]
Bids = Literal["xor", "or"]
Payoffs = Literal["core", "nucleolus", "shapley"]
Payments = Literal["vcg", "core", "weighted-core"]
Path = str | os.PathLike[str]


def encoded(path: Path) -> bytes:
    """Give a path as the system takes it."""
    if b"\0" in (raw := os.fsencode(path)):
        raise InputError(f"{path!r} has a null character in it")
    return raw
