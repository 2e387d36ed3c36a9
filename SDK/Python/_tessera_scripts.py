"""pytest's option --tessera-scripts."""

from __future__ import annotations

import collections
import os
import re
import weakref
import zlib
from collections.abc import Iterator
from typing import Any

import pytest
from tessera import Card, Error


class ScriptsPlugin:
    """Saves each card's life as a script, named for the test or the shared fixture that has made the card."""

    def __init__(self, config: pytest.Config, folder: str) -> None:
        self.config: pytest.Config = config
        # A test may change the working directory.
        self.folder: str = os.path.abspath(folder)
        try:
            os.makedirs(self.folder, exist_ok=True)
        except OSError as error:
            raise pytest.UsageError(f"--tessera-scripts cannot make the folder {folder!r}: {error.strerror}") from None
        # Under pytest-xdist, each worker has its own shared fixtures.
        self.worker: str = getattr(config, "workerinput", {}).get("workerid", "")
        self.maker: str = f"collection {self.worker}"
        self.counts: collections.Counter[str] = collections.Counter()
        self.cards: weakref.WeakSet[Card] = weakref.WeakSet()
        self.saved: list[str] = []
        self.errors: list[str] = []
        Card._follow = self.follow

    def follow(self, card: Card) -> None:
        """The card is not kept alive, since it may hold an image. It is saved when it goes."""
        name = re.sub(r"[^\w.]+", "-", self.maker, flags=re.ASCII).strip("-.")
        if "[" in self.maker or len(name) > 150:
            name = f"{name[-150:]}-{zlib.crc32(os.fsencode(self.maker)):08x}"
        self.counts[name] += 1
        path = os.path.join(self.folder, name + (f"-{self.counts[name]}" if self.counts[name] > 1 else "") + ".apdu")
        card._before_closing = lambda closing: self.save(closing, path)
        self.cards.add(card)

    def save(self, card: Card, path: str) -> None:
        try:
            if any(not line.startswith(("#", "seed", "echo")) for line in card.script.splitlines()):
                card.write_trace(path)
                self.saved.append(path)
        except Error as error:
            self.errors.append(str(error))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        self.maker = item.nodeid
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, request: pytest.FixtureRequest) -> Iterator[None]:
        outer = self.maker
        if request.scope != "function":
            self.maker = f"{request.node.nodeid} {request.fixturename} {self.worker}"
        yield
        self.maker = outer

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        saved, errors = getattr(node, "workeroutput", {}).get("tessera_scripts", ([], []))
        self.saved += saved
        self.errors += errors

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        Card._follow = None
        for card in list(self.cards):
            card._finish()
        if hasattr(self.config, "workeroutput"):
            self.config.workeroutput["tessera_scripts"] = (self.saved, self.errors)
        elif self.errors:
            session.exitstatus = session.exitstatus or pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("Tessera's scripts")
        for line in [*self.errors, f"{len(self.saved)} saved in {self.folder}. They hold any PINs that were sent."]:
            terminalreporter.write_line(line)
