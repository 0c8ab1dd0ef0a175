"""Builds the package with scikit-build-core, on a machine that has none of its C++ dependencies.

Before the build it installs those as `./run` does, unless COALIX_SYSTEM_PACKAGES is set. After it,
it puts the shared libraries among them into the wheel, under names that no other package has.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from scikit_build_core import build
from scikit_build_core.build import build_sdist, prepare_metadata_for_build_wheel

__all__ = ["build_sdist", "build_wheel", "prepare_metadata_for_build_wheel"]


def use_build_environment() -> None:
    """Take on the variables that cmake/environment.sh sets."""
    script = "set -e; source cmake/environment.sh; use_build_environment >&2; env -0"
    variables = subprocess.run(["bash", "-c", script], check=True, stdout=subprocess.PIPE).stdout
    for variable in variables.split(b"\0")[:-1]:
        name, _, value = variable.partition(b"=")
        os.environb[name] = value


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, list[str] | str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    """Build a self-contained wheel, and return its name."""
    if not os.environ.get("COALIX_SYSTEM_PACKAGES"):
        use_build_environment()
    with tempfile.TemporaryDirectory() as work:
        bare = Path(work, build.build_wheel(work, config_settings, metadata_directory))
        whole = Path(work, "whole")
        repair = [sys.executable, "-m", "auditwheel", "repair", "--strip"]
        subprocess.run([*repair, "--wheel-dir", whole, bare], check=True)
        (wheel,) = whole.iterdir()
        Path(wheel_directory, wheel.name).write_bytes(wheel.read_bytes())
    return wheel.name
