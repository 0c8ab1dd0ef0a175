"""The `coalix` command, which is a program that the package holds."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    """Replace this process by the program, with the same arguments."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "bin" / "coalix", ["coalix", *sys.argv[1:]])


if __name__ == "__main__":
    main()
