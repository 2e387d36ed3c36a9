"""pytest's option --tessera-coverage."""

from __future__ import annotations

import os
from typing import Any

import pytest
from tessera import Coverage, Error


class CoveragePlugin:
    """Counts every card of a run. Under pytest-xdist each worker counts its own, and the controller adds them up."""

    def __init__(self, config: pytest.Config, path: str, sources: str | None) -> None:
        if not path.endswith((".info", ".lcov")):
            raise pytest.UsageError(f"--tessera-coverage takes a name that ends in .info or .lcov, not {path!r}")
        if sources is not None and not os.path.isdir(sources):
            raise pytest.UsageError(f"--tessera-sources takes a folder, and {sources!r} is none")
        self.config: pytest.Config = config
        # A test may change the working directory, which pytest restores only after its plugins have finished.
        self.folder: str = os.getcwd()
        self.path: str = path
        self.sources: str | None = sources
        self.total: Coverage = Coverage()
        self.report: str = ""
        Coverage._collected = [self.total]

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.total.merge(getattr(node, "workeroutput", {}).get("tessera_lcov", ""))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        own, Coverage._collected = Coverage._collected[1:], []
        for coverage in own:
            self.total.merge(coverage.lcov())
        if hasattr(self.config, "workeroutput"):
            self.config.workeroutput["tessera_lcov"] = self.total.lcov()
            return
        os.chdir(self.folder)
        try:
            self.total.write(self.path, self.sources)
            self.report = self.total.summary(self.sources)
        except Error as error:
            self.report = f"{error}\n"
            session.exitstatus = session.exitstatus or pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("Java Card coverage")
        terminalreporter.write(self.report)
