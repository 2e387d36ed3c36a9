"""Looking for faults, as `tessera check` does."""

from __future__ import annotations

import ctypes
import dataclasses
import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from ctypes import c_char_p, c_uint32
from datetime import timedelta
from typing import Literal

from tessera import _library
from tessera._card import Card, Variables, checked_seed, settings
from tessera._coverage import Coverage
from tessera._handle import Handle
from tessera._library import call
from tessera._values import Bytes, Path, in_range, to_hex, to_microseconds, to_text

Verdict = Literal["passed", "failed", "incomplete"]
_VERDICTS: dict[int, Verdict] = {0: "passed", 1: "failed", 3: "incomplete"}


@dataclasses.dataclass(frozen=True)
class Finding:
    """A fault, or a warning. `str(finding)` is what the command prints of it."""

    kind: str
    """Such as "torn-writes". Later releases add kinds."""
    instance: str
    summary: str
    place: str | None
    """The method or function, with its source line if that is known."""
    file: str | None = dataclasses.field(repr=False)
    line: int | None = dataclasses.field(repr=False)
    fields: tuple[str, ...]
    script: str = dataclasses.field(repr=False)
    """Its text, which fails under `tessera run` until the fault is mended. A warning's may pass."""
    is_warning: bool = dataclasses.field(repr=False)
    acceptance: str = dataclasses.field(repr=False)
    """The line of a file of accepted findings that would accept it, without the reason."""
    reason: str | None = dataclasses.field(repr=False)
    """Why it is accepted, if it is."""
    description: str = dataclasses.field(repr=False)

    def __str__(self) -> str:
        return self.description


@dataclasses.dataclass(frozen=True)
class CheckReport:
    """What came of `check`. `str(report)` is what the command prints, and `json` what it prints with --json."""

    verdict: Verdict
    """It is "incomplete" if nothing was found by a search that barely ran."""
    findings: list[Finding]
    warnings: list[Finding]
    accepted: list[Finding]
    json: str = dataclasses.field(repr=False)
    description: str = dataclasses.field(repr=False)

    def __str__(self) -> str:
        return self.description

    def expect_no_findings(self) -> None:
        """Raises AssertionError, with the whole report, unless the verdict is "passed"."""
        __tracebackhide__ = True
        if self.verdict != "passed":
            raise AssertionError(self.description)


def check(
    load: Path,
    *scenarios: Path | Callable[[Card], object],
    seed: int | None = None,
    profile: Path | None = None,
    atr: Bytes | None = None,
    uid: Bytes | None = None,
    variables: Variables | None = None,
    contactless: bool = False,
    commands: int | None = None,
    time: timedelta | None = None,
    deadline: timedelta | None = None,
    memory_limit: int | None = None,
    sandboxed: bool = True,
    ignore: Iterable[str] = (),
    accept: Path | None = None,
    save: Path | None = None,
    junit: Path | None = None,
    sarif: Path | None = None,
    sources: Path | None = None,
    coverage: Coverage | None = None,
) -> CheckReport:
    """Looks for faults in a sample, a plugin, a CAP file or a product. A finding raises nothing.

    Each scenario logs in and uses the applet. It is the path of a script, or a function that is given a new card. The
    function runs once, and what it sends is a script. The other arguments are the command's options:

    seed: With none, it is the first script's, or else 1.
    commands: How many random commands each instance gets.
    time: How long the check may take.
    deadline: How long a plugin may take over one callback. Zero is no limit.
    memory_limit: Of a plugin's worker, in MiB. Zero is no limit.
    ignore: Kinds of finding to leave out.
    accept: A file of accepted findings.
    save: A folder in which to write each finding's script.
    junit, sarif: Reports to write. `sources` is the root of the Java sources, for the paths in the second.
    """
    if time is not None and not to_microseconds(time):
        raise ValueError("a time limit is above 0")
    flags = {_library.SEEDED: seed is not None, _library.CONTACTLESS: contactless, _library.NO_SANDBOX: not sandboxed}
    paths = {"profile": profile, "accept": accept, "save": save, "junit": junit, "sarif": sarif, "sources": sources}
    limits = {
        "commands": None if commands is None else in_range(commands, "commands", 0, 2**63 - 1),
        "time": None if time is None else to_microseconds(time),
        "deadline": None if deadline is None else to_microseconds(deadline),
        "memory_limit": None if memory_limit is None else in_range(memory_limit, "memory_limit", 0, 10**6) << 20,
    }
    options = _library.CheckOptions(
        size=ctypes.sizeof(_library.CheckOptions),
        flags=sum(flag for flag, is_set in flags.items() if is_set),
        seed=0 if seed is None else checked_seed(seed),
        load=to_text(load),
        scripts=_library.texts(os.fspath(each) for each in scenarios if not callable(each)),
        variables=settings(variables),
        atr=None if atr is None else to_hex(atr),
        uid=None if uid is None else to_hex(uid),
        coverage=coverage and coverage._handle.pointer,
        ignore=_library.texts([ignore] if isinstance(ignore, str) else ignore),
        **{name: to_text(path) for name, path in paths.items() if path is not None},
        **{name: limit or _library.NONE for name, limit in limits.items() if limit is not None},
    )
    handle = Handle("check")
    try:
        call("check_new", options, handle.pointer)
        for scenario in scenarios:
            if callable(scenario):
                with Card._empty() as card:
                    call("check_scenario", handle.pointer, card._pointer)
                    scenario(card)
        return _run(handle)
    finally:
        handle.free()


def _run(handle: Handle) -> CheckReport:
    def text(which: int) -> str:
        result = c_char_p()
        call("check_text", handle.pointer, which, result)
        return (result.value or b"").decode()

    verdict = c_uint32()
    call("check_run", handle.pointer, verdict)
    found = list(_findings(handle))
    return CheckReport(
        _VERDICTS[verdict.value],
        findings=[each for each in found if not each.reason and not each.is_warning],
        warnings=[each for each in found if not each.reason and each.is_warning],
        accepted=[each for each in found if each.reason],
        json=text(_library.CHECK_JSON),
        description=text(_library.CHECK_REPORT),
    )


def _findings(handle: Handle) -> Iterator[Finding]:
    for index in itertools.count():
        fields = _library.Finding(size=ctypes.sizeof(_library.Finding))
        call("check_finding", handle.pointer, index, fields)
        if fields.kind is None:
            return
        yield Finding(
            kind=fields.kind.decode(),
            instance=fields.instance.decode(),
            summary=fields.summary.decode(),
            place=fields.place.decode() or None,
            file=fields.file.decode() or None,
            line=fields.line or None,
            fields=tuple(fields.fields.decode().splitlines()),
            script=fields.script.decode(),
            is_warning=bool(fields.is_warning),
            acceptance=fields.acceptance.decode(),
            reason=fields.reason.decode() or None,
            description=fields.description.decode(),
        )
