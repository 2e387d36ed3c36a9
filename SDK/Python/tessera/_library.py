"""libtessera.h, as ctypes declares it. The header describes each function."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterable
from ctypes import POINTER, c_bool, c_char_p, c_int64, c_size_t, c_uint8, c_uint32, c_uint64, c_void_p
from typing import Any

from tessera._values import Error, Path, Value, in_range, status_word, to_text

SEEDED, CONTACTLESS, ISOLATED, NO_SANDBOX, TRACED, TIMED = 0x01, 0x02, 0x04, 0x08, 0x10, 0x20
NOTHING, SIGNED, UNSIGNED, BOOL, BYTES = range(5)
TEXT_TRACE, TEXT_LOGS, TEXT_CRASHES, TEXT_WARNINGS, TEXT_CAVEATS, TEXT_SCRIPT = range(6)
COVERAGE_SUMMARY, COVERAGE_LCOV, COVERAGE_USAGE = range(3)
CHECK_REPORT, CHECK_JSON = range(2)
NONE = -1
REPLY_MAX = 65538

Scenario = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p)


class _Error(ctypes.Structure):
    _fields_ = [
        ("size", c_uint32),
        ("status", c_uint32),
        ("code", c_char_p),
        ("detail", c_char_p),
        ("message", c_char_p),
    ]


class Options(ctypes.Structure):
    _fields_ = [
        ("size", c_uint32),
        ("flags", c_uint32),
        ("seed", c_uint64),
        ("profile", c_char_p),
        ("atr", c_char_p),
        ("uid", c_char_p),
        ("image", c_char_p),
        ("load", POINTER(c_char_p)),
        ("variables", POINTER(c_char_p)),
        ("entry", c_void_p),
        ("coverage", c_void_p),
    ]


class Info(ctypes.Structure):
    _fields_ = [
        ("size", c_uint32),
        ("protocols", c_uint32),
        ("seed", c_uint64),
        ("write_count", c_uint64),
        ("atr", c_uint8 * 33),
        ("atr_length", c_uint8),
        ("uid", c_uint8 * 10),
        ("uid_length", c_uint8),
        ("is_contactless", c_bool),
        ("is_present", c_bool),
        ("reserved", c_uint8),
        ("uptime", c_uint64),
    ]


class Hazard(ctypes.Structure):
    _fields_ = [
        ("size", c_uint32),
        ("reserved", c_uint32),
        ("kind", c_char_p),
        ("place", c_char_p),
        ("reason", c_char_p),
        ("description", c_char_p),
    ]


class Estimate(ctypes.Structure):
    _fields_ = [
        ("size", c_uint32),
        ("reserved", c_uint32),
        ("total", c_int64),
        ("bytecodes", c_int64),
        ("api", c_int64),
        ("writes", c_int64),
        ("link", c_int64),
        ("unmeasured", c_char_p),
        ("description", c_char_p),
    ]


class CheckOptions(ctypes.Structure):
    _fields_ = [
        ("size", c_uint32),
        ("flags", c_uint32),
        ("seed", c_uint64),
        ("load", c_char_p),
        *((name, POINTER(c_char_p)) for name in ("scripts", "variables")),
        *((name, c_char_p) for name in ("profile", "atr", "uid")),
        ("coverage", c_void_p),
        *((name, c_int64) for name in ("commands", "time", "deadline", "memory_limit")),
        ("ignore", POINTER(c_char_p)),
        *((name, c_char_p) for name in ("accept", "save", "junit", "sarif", "sources")),
    ]


class Finding(ctypes.Structure):
    _fields_ = [
        *((name, c_uint32) for name in ("size", "is_warning", "line", "reserved")),
        *((name, c_char_p) for name in ("kind", "instance", "summary", "place", "file", "fields", "script")),
        *((name, c_char_p) for name in ("acceptance", "reason", "description")),
    ]


class HookValue(ctypes.Structure):
    _fields_ = [("kind", c_uint32), ("length", c_uint32), ("number", c_int64), ("bytes", POINTER(ctypes.c_char))]

    @classmethod
    def of(cls, value: Value) -> HookValue:
        if isinstance(value, (bytes, bytearray)):
            return cls(BYTES, len(value), 0, ctypes.create_string_buffer(bytes(value)))
        if not isinstance(value, int):
            raise TypeError(f"a hook takes ints, bools and bytes, not {value!r}")
        in_range(value, "a hook's argument", -(2**63), 2**64 - 1)
        return cls(BOOL if isinstance(value, bool) else SIGNED if value < 0 else UNSIGNED, 0, value)

    def read(self) -> Value:
        if self.kind == BYTES:
            return ctypes.string_at(self.bytes, self.length)
        values: dict[int, Value] = {SIGNED: self.number, UNSIGNED: self.number % 2**64, BOOL: self.number != 0}
        return values.get(self.kind)


def texts(values: Iterable[Path]) -> ctypes.Array[c_char_p]:
    """A list that ends with a null pointer."""
    encoded = [to_text(value) for value in values]
    return (c_char_p * (len(encoded) + 1))(*encoded)


def error_at(address: int) -> Error:
    fields = _Error.from_address(address)
    status = status_word(fields.status.to_bytes(2, "big")) if fields.status else None
    return Error(fields.message.decode(), fields.code.decode(), fields.detail.decode(), status)


def call(name: str, *arguments: Any) -> None:
    """Calls `tessera_NAME`, and raises its error."""
    error = _functions[name](*arguments)
    if error:
        raise error_at(error)


def expect(name: str, *arguments: Any) -> None:
    """The same, but an expectation that has failed raises AssertionError."""
    __tracebackhide__ = True
    try:
        call(name, *arguments)
    except Error as error:
        if error.code != "expectationFailed":
            raise
        raise AssertionError(str(error)) from None


def _declare(name: str, parameters: list[Any] | None) -> Any:
    function = _library["tessera_" + name]
    function.restype = c_void_p
    function.argtypes = parameters  # type: ignore[assignment]
    return function


_runtime = os.path.join(os.path.dirname(__file__), "_runtime")
PURSE_CAP: str = os.path.join(_runtime, "purse.cap")
"""The path of a Java Card applet to try: the purse of Examples/JavaPurse."""

_library = ctypes.CDLL(os.path.join(_runtime, "libtessera.so"))
_library.tessera_version.restype = c_char_p
VERSION: str = _library.tessera_version().decode()

_handle, _result, _list = c_void_p, POINTER(c_void_p), POINTER(c_char_p)
_parameters: dict[str, list[Any]] = {
    "card_new": [POINTER(Options), _result],
    "card_load": [_handle, _list, _list],
    "card_delete": [_handle, c_char_p],
    "card_fork": [_handle, POINTER(c_uint64), _result],
    "card_create_image": [_handle, c_char_p],
    "card_free": [_handle],
    "card_describe": [_handle, POINTER(Info)],
    "card_expect": [_handle, c_char_p],
    "card_reset": [_handle],
    "card_set_contactless": [_handle, c_bool],
    "card_advance_time": [_handle, c_uint64],
    "card_cut_power": [_handle, c_uint32, c_bool],
    "card_inject": [_handle, c_char_p, c_char_p],
    "card_set_present": [_handle, c_bool],
    "card_snapshot": [_handle, _result],
    "card_restore": [_handle, _handle],
    "snapshot_free": [_handle],
    "tears_new": [_handle, Scenario, c_void_p, _result],
    "tears_next": [_handle, _result, POINTER(c_char_p)],
    "tears_free": [_handle],
    "card_call": [_handle, c_char_p, c_char_p, POINTER(HookValue), c_size_t, POINTER(HookValue)],
    "card_record": [_handle, c_char_p, c_char_p, POINTER(HookValue)],
    "card_field": [_handle, c_char_p, c_char_p, POINTER(HookValue)],
    "card_set_field": [_handle, c_char_p, c_char_p, POINTER(HookValue)],
    "card_start_trace": [_handle, c_bool],
    "card_write_trace": [_handle, c_char_p, c_bool],
    "card_text": [_handle, c_uint32, POINTER(c_char_p)],
    "chip_names": [POINTER(c_char_p)],
    "card_hazard": [_handle, c_size_t, POINTER(Hazard)],
    "card_start_timing": [_handle],
    "card_estimate": [_handle, POINTER(Estimate)],
    "stopwatch_new": [_handle, _result],
    "stopwatch_read": [_handle, POINTER(Estimate)],
    "stopwatch_expect": [_handle, c_uint64, POINTER(c_char_p)],
    "stopwatch_free": [_handle],
    "coverage_new": [_result],
    "coverage_text": [_handle, c_uint32, c_char_p, POINTER(c_char_p)],
    "coverage_write": [_handle, c_char_p, c_char_p],
    "coverage_merge": [_handle, c_char_p],
    "coverage_free": [_handle],
    "check_new": [POINTER(CheckOptions), _result],
    "check_scenario": [_handle, _result],
    "check_run": [_handle, POINTER(c_uint32)],
    "check_finding": [_handle, c_size_t, POINTER(Finding)],
    "check_text": [_handle, c_uint32, POINTER(c_char_p)],
    "check_free": [_handle],
}
_functions = {name: _declare(name, parameters) for name, parameters in _parameters.items()}

# Converting arguments is most of what a command would cost, so the caller of this one passes ctypes' own values.
transmit = _declare("card_transmit", None)
