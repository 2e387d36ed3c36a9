"""Coverage and wear of Java Card code."""

from __future__ import annotations

from ctypes import c_char_p
from typing import ClassVar

from tessera import _library
from tessera._handle import Handle
from tessera._library import call
from tessera._values import Path, to_text


class Coverage:
    """Counts the lines and branches that Java Card applets run, and the writes that wear a chip.

    Give it to any number of cards, as `Card(coverage=)`. It adds up their forks and tears too.
    `sources` is the folder in which the packages' folders start. Each source file's path then starts with it.
    """

    # Under pytest's --tessera-coverage: the one for cards that are given none, and then each that a test has made.
    _collected: ClassVar[list[Coverage]] = []

    def __init__(self) -> None:
        self._handle: Handle = Handle("coverage")
        call("coverage_new", self._handle.pointer)
        if Coverage._collected:
            Coverage._collected.append(self)

    def summary(self, sources: Path | None = None) -> str:
        """For each source file, a line that says how much of it ran. Then a line for anything that is missing."""
        return self._text(_library.COVERAGE_SUMMARY, sources)

    def lcov(self, sources: Path | None = None) -> str:
        """The lines, branches and methods as an LCOV tracefile, for genhtml or an editor."""
        return self._text(_library.COVERAGE_LCOV, sources)

    def write(self, path: Path, sources: Path | None = None) -> None:
        """Saves the LCOV tracefile. It replaces only an earlier one."""
        call("coverage_write", self._handle.pointer, to_text(path), None if sources is None else to_text(sources))

    def merge(self, lcov: str) -> None:
        """Adds the lines and branches of another process's `lcov()`, which must have been given no folder."""
        call("coverage_merge", self._handle.pointer, to_text(lcov))

    @property
    def usage(self) -> str:
        """The memory that each install takes, and the most writes that each kind of command has made."""
        return self._text(_library.COVERAGE_USAGE, None)

    @staticmethod
    def _default() -> Coverage | None:
        """A child of os.fork() has none, since its counts could not reach the report."""
        return next((first for first in Coverage._collected[:1] if first._handle.is_open), None)

    def _text(self, which: int, sources: Path | None) -> str:
        text = c_char_p()
        call("coverage_text", self._handle.pointer, which, None if sources is None else to_text(sources), text)
        return (text.value or b"").decode()
