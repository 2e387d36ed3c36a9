"""A simulated Secure Element that a Python program holds, with no reader and no pcscd.

card = tessera.Card("badge", "purse.cap", seed=1, profile="strict")
reply = card.transmit("00A4040005A00000030800")
"""

from tessera._card import Card, Snapshot
from tessera._check import CheckReport, Finding, check
from tessera._chips import CHIPS, Estimate, EstimateWarning, Hazard, Stopwatch
from tessera._coverage import Coverage
from tessera._library import PURSE_CAP
from tessera._library import VERSION as __version__
from tessera._values import Error, Reply

__all__ = [
    "CHIPS",
    "PURSE_CAP",
    "Card",
    "CheckReport",
    "Coverage",
    "Error",
    "Estimate",
    "EstimateWarning",
    "Finding",
    "Hazard",
    "Reply",
    "Snapshot",
    "Stopwatch",
    "__version__",
    "check",
]
