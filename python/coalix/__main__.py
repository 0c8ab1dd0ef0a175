"""The `coalix` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    """Run the command on this process's arguments, and return its exit code."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    return _native.run_program([os.fsencode(argument) for argument in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
