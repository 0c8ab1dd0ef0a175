"""What the package raises and warns of."""

import inspect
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


def warn_of(notes: Iterable[str]) -> None:
    """Make a warning of each note, and blame the line that called this package."""
    for note in notes:
        level, frame = 1, inspect.currentframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(note, InputWarning, stacklevel=level)
