"""The best partition of agents into coalitions, and the best allocation in an auction, exactly.

>>> import coalix
>>> coalix.solve({("a",): 2, ("b",): 3, ("a", "b"): 4}).value
5.0
"""

from . import _native
from ._auctions import Auction, auction, generate_auction, read_auction
from ._batch import solve_batch
from ._errors import DeviceError, Error, InputError, InputWarning, LimitError
from ._games import Game, generate, read
from ._progress import Progress
from ._results import (
    Allocation,
    Alternative,
    AuctionResult,
    BatchResult,
    Coalition,
    Loser,
    Result,
    Seconds,
    Tempted,
    Verdict,
    Winner,
)
from ._selling import Request, SellResult, sell
from ._solve import share, solve, superadditive_cover
from ._verify import verify, verify_auction

__all__ = [
    "Allocation",
    "Alternative",
    "Auction",
    "AuctionResult",
    "BatchResult",
    "Coalition",
    "DeviceError",
    "Error",
    "Game",
    "InputError",
    "InputWarning",
    "LimitError",
    "Loser",
    "Progress",
    "Request",
    "Result",
    "Seconds",
    "SellResult",
    "Tempted",
    "Verdict",
    "Winner",
    "auction",
    "generate",
    "generate_auction",
    "read",
    "read_auction",
    "sell",
    "share",
    "solve",
    "solve_batch",
    "superadditive_cover",
    "verify",
    "verify_auction",
]
__version__: str = _native.version

# Pickles and tracebacks then name no private module.
for _name in __all__:
    globals()[_name].__module__ = __name__
