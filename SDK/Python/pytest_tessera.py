"""The pytest plugin: a `card` fixture, each card's trace, hazards and seed after a failure, coverage and scripts.

It stands outside the package, so that tests which hold no card do not load the runtime.
"""

from __future__ import annotations

import sys
import traceback
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import _tessera_seeds
import pytest

if TYPE_CHECKING:
    from tessera import Card

TRACE_LINES = 200


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tessera")
    group.addoption("--tessera-coverage", metavar="FILE", help="Write the Java Card lines that ran to FILE, as LCOV.")
    group.addoption("--tessera-sources", metavar="FOLDER", help="The root of the Java sources, for those paths.")
    group.addoption("--tessera-scripts", metavar="FOLDER", help="Save what each test sends there, as a script.")


def pytest_configure(config: pytest.Config) -> None:
    path, sources = config.getoption("tessera_coverage"), config.getoption("tessera_sources")
    if path is not None:
        from _tessera_coverage import CoveragePlugin

        config.pluginmanager.register(CoveragePlugin(config, path, sources))
    elif sources is not None:
        raise pytest.UsageError("--tessera-sources does nothing without --tessera-coverage")
    if (folder := config.getoption("tessera_scripts")) is not None:
        from _tessera_scripts import ScriptsPlugin

        config.pluginmanager.register(ScriptsPlugin(config, folder))


@pytest.fixture(scope="session")
def base_card() -> Card:
    """The card that each test gets a fork of. Define a fixture of this name that makes and personalizes yours."""
    raise pytest.UsageError("the fixture `card` needs a fixture `base_card` of yours, which returns a tessera.Card")


@pytest.fixture
def card(base_card: Card) -> Iterator[Card]:
    """A fork of `base_card`, with a trace."""
    with base_card.fork() as fork:
        fork.start_trace()
        yield fork


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Iterator[None]:
    with _tessera_seeds.series(item.nodeid):
        yield


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(request: pytest.FixtureRequest) -> Iterator[None]:
    """Any test may be the first to ask for a shared fixture, so each fixture has a series of its own."""
    name = f"{request.node.nodeid} {request.fixturename} {getattr(request, 'param_index', 0)}"
    is_base_card = request.scope == "session" and request.fixturename == "base_card" and not hasattr(request, "param")
    with _tessera_seeds.series(None if is_base_card else name):
        yield


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.failed and call.excinfo and "tessera" in sys.modules:
        for name, held in _cards(item, call.excinfo).items():
            report.sections.append((f"Tessera: {name}", _describe(held)))


def _cards(item: pytest.Item, failure: pytest.ExceptionInfo[BaseException]) -> dict[str, Card]:
    """The open cards among the test's fixtures, and the variables of the functions that were running."""
    from tessera import Card

    places = [getattr(item, "funcargs", {})] + [frame.f_locals for frame, _ in traceback.walk_tb(failure.tb)]
    names: dict[Card, str] = {}
    for place in places:
        for name, value in place.items():
            if isinstance(value, Card) and value._is_open:
                names.setdefault(value, name)
    # Its fork has the same seed, and the commands.
    hidden = "base_card" if "card" in names.values() else None
    return {name: held for held, name in names.items() if name != hidden}


def _describe(held: Card) -> str:
    from tessera import Error

    try:
        lines = held.trace.splitlines()
    except Error:
        lines = ["It has no trace; make it with traced=True to see one here."]
    if len(lines) > TRACE_LINES:
        lines = [f"({len(lines) - TRACE_LINES} earlier lines are left out)", *lines[-TRACE_LINES:]]
    lines += [f"Hazard: {hazard}" for hazard in held.hazards]
    if held.tear:
        lines.append(f"This is the card after a {held.tear}.")
    run_seed = held.seed if _tessera_seeds.last_run_seed is None else _tessera_seeds.last_run_seed
    lines.append(f"The card's seed is {held.seed}; TESSERA_SEED={run_seed} repeats any seeds that were drawn.")
    return "\n".join(lines)
