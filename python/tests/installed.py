"""Checks that an installed package stands alone and does its jobs. .ci/installs runs it."""

import re
import sys
from pathlib import Path

import coalix

package = Path(coalix.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists()

loaded = re.findall(
    r"/\S*/lib(?:highs|hwy|fmt|gomp|cudart)\S*", Path("/proc/self/maps").read_text()
)
assert {Path(library).parent for library in loaded} == {package.with_name("coalix.libs")}, loaded

game = coalix.generate("ndcs", 18)
best = coalix.solve(game, method="prune")
assert coalix.verify(game, best).status == "optimal"
assert coalix.solve([0, 2, 3, 4], device="gpu").status in ("optimal", "no_device")
assert coalix.solve_batch([[0, 2, 3, 4], [0, 2, 3, 6]]).values.tolist() == [5, 6]
assert coalix.auction([("Ada", ["x"], 5), ("Ben", ["x"], 3)], payments="vcg").revenue == 3
print(f"coalix {coalix.__version__} works in {package}")
