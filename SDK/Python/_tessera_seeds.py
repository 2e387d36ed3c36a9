"""The seeds of the cards that are made with none. All follow from the run's one seed, which TESSERA_SEED sets.

Under pytest each test and each shared fixture has a series of its own, so its cards are the same whatever else runs.
This stands outside the package, so that the plugin can name a series without loading the runtime.
"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import os
import struct
import sys
from collections.abc import Iterator


class _Series:
    """The seeds that one test draws, or a program outside any test."""

    def __init__(self, name: str) -> None:
        self.name: str = name
        self.setting: str | None = os.environ.get("TESSERA_SEED")
        self.numbers: Iterator[int] = itertools.count()
        self.fork_count: int = 0


_DRAWN: int = int.from_bytes(os.urandom(8), "big")
_outermost: _Series = _Series("")
_current: _Series = _outermost
last_run_seed: int | None = None
"""The TESSERA_SEED that repeats the latest card's seed. None until one has been drawn."""


def next_seed() -> int:
    """The first card outside a test takes the run's seed itself, as does the first after the variable is changed."""
    global _current, last_run_seed
    text = os.environ.get("TESSERA_SEED")
    if text and not (text.isdecimal() and int(text) < 2**64):
        raise ValueError(f"TESSERA_SEED is a whole number below 2**64, not {text!r}")
    if text != _current.setting:
        _current = _Series("")
    last_run_seed = run_seed = int(text) if text else _DRAWN
    number = next(_current.numbers)
    name = _current.name + _worker_name()
    if number == 0 and not name:
        return run_seed
    # The start of the runtime's random stream of that name, with the card's number as its epoch.
    block = hashlib.sha256(struct.pack(">3Q", run_seed, number, 0) + os.fsencode(name)).digest()
    return int.from_bytes(block[:8], "big")


def _worker_name() -> str:
    """A worker that multiprocessing spawns starts afresh, with its parent's TESSERA_SEED."""
    module = sys.modules.get("multiprocessing")
    name = module.current_process().name if module else "MainProcess"
    return "" if name == "MainProcess" else f"/{name}"


@contextlib.contextmanager
def series(name: str | None) -> Iterator[None]:
    """Within it, cards draw from a new series of that name, or with none from the program's own."""
    global _current
    outer, _current = _current, _outermost if name is None else _Series(name)
    try:
        yield
    finally:
        _current = outer


def _count_fork() -> None:
    _current.fork_count += 1


def _start_child() -> None:
    global _current
    _current = _Series(f"{_current.name}/fork {_current.fork_count}")


os.register_at_fork(before=_count_fork, after_in_child=_start_child)
