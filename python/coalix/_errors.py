"""What the package raises and warns of."""

import inspect
import re
import warnings
from collections.abc import Iterable


class Error(Exception):
    """The base of everything that Coalix raises."""


class InputError(Error, ValueError):
    """A game, a file or an option is not valid. The message gives the cause and the mend."""


class DeviceError(Error):
    """The GPU or its driver failed during the work."""


class LimitError(Error):
    """Time or memory ran out, or there is no GPU, in a call whose result has no status."""


class InputWarning(UserWarning):
    """Something in the input may not mean what its author meant."""


_FLAG = re.compile(
    r"(?<![\w'/-])(?:-n,)?--(?P<name>[a-z]+(?:-[a-z]+)*)"
    r"(?: (?P<word>binary|size|names|words|chars|mask|zero|raw|matrix|edges|prune|or|xor)\b(?!,))?"
)


def in_python_terms(message: str) -> str:
    """Spell the command line's flags as keywords."""

    def keyword(flag: re.Match[str]) -> str:
        name, word = flag["name"].replace("-", "_"), flag["word"]
        if word and name in {"order", "keys", "missing", "format", "method", "bids"}:
            return f"{name}={word!r}"
        return f"`{name}` {word}" if word else f"`{name}`"

    return _FLAG.sub(keyword, message.removesuffix("; see --help"))


def warn_of(notes: Iterable[str]) -> None:
    """Make a warning of each note, and blame the line that called this package."""
    for note in notes:
        level, frame = 1, inspect.currentframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(in_python_terms(note), InputWarning, stacklevel=level)
