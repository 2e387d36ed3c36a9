"""The card."""

from __future__ import annotations

import ctypes
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from ctypes import c_char_p, c_size_t, c_uint64, c_void_p
from datetime import timedelta
from typing import TYPE_CHECKING, ClassVar

from _tessera_seeds import next_seed
from tessera import _library
from tessera._chips import Estimate, EstimateWarning, Hazard, Stopwatch
from tessera._coverage import Coverage
from tessera._handle import Handle
from tessera._library import call
from tessera._values import Bytes, Error, OneByteReply, Path, Reply, Value
from tessera._values import in_range, status_word, to_bytes, to_hex, to_microseconds, to_text

if TYPE_CHECKING:
    from smartcard.CardConnection import CardConnection

Variables = Mapping[str, "str | bytes"]


class _ReplyBuffer(threading.local):
    """Each thread's place for a reply."""

    def __init__(self) -> None:
        buffer = ctypes.create_string_buffer(_library.REPLY_MAX)
        length = c_size_t()
        self.parts: tuple[ctypes.Array[ctypes.c_char], c_size_t, c_size_t, object] = (
            buffer,
            c_size_t(len(buffer)),
            length,
            ctypes.byref(length),
        )


_replies = _ReplyBuffer()


class Snapshot:
    """A card's whole state at one moment. `Card.snapshot` makes one."""

    def __init__(self) -> None:
        self._handle: Handle = Handle("snapshot")


class Card:
    """A Secure Element in a reader. Cards share no state, and any thread may use one.

    It is freed when nothing refers to it, by `close`, or at the end of a `with` block.
    """

    tear: str | None = None
    """For a card that came from `tears`: where the power failed."""

    # Under pytest's --tessera-scripts: what hears of each new card and fork, and what saves this one.
    _follow: ClassVar[Callable[[Card], None] | None] = None
    _before_closing: Callable[[Card], None] | None = None

    def __init__(
        self,
        *load: Path,
        seed: int | None = None,
        profile: Path | None = None,
        atr: Bytes | None = None,
        uid: Bytes | None = None,
        variables: Variables | None = None,
        image: Path | None = None,
        contactless: bool = False,
        isolated: bool = True,
        sandboxed: bool = True,
        traced: bool = False,
        coverage: Coverage | None = None,
        timing: bool = False,
    ) -> None:
        """Makes a card, and installs each of `load`: a sample such as "badge", a plugin, a CAP file or a product.

        seed: The same seed gives the same random bytes. With none, a new card draws one, which TESSERA_SEED repeats.
        profile: "standard", "t0", "strict", one of `tessera.CHIPS`, a JSON file, or a JCAlgTest result.
        variables: Values for the products' variables. Bytes are put in as hex.
        image: A card image to open, which then gets every change. Of `load`, only what it lacks is installed.
        isolated: Whether plugins run in workers, where a crash is only 6F00. Without them it would end this process.
        sandboxed: Turn it off on a system that cannot set the workers' sandbox up.
        traced: Whether to start a trace before anything is installed.
        coverage: What counts its Java Card code from the first install on, and that of its forks and tears.
        timing: Whether to estimate each command's time on the profile's chip, in its forks and tears too.
        """
        if seed is None and image is None:
            seed = next_seed()
        coverage = coverage or Coverage._default()
        flags = {
            _library.SEEDED: seed is not None,
            _library.CONTACTLESS: contactless,
            _library.ISOLATED: isolated,
            _library.NO_SANDBOX: isolated and not sandboxed,
            _library.TRACED: traced or Card._follow is not None,
            _library.TIMED: timing,
        }
        options = _library.Options(
            size=ctypes.sizeof(_library.Options),
            flags=sum(flag for flag, is_set in flags.items() if is_set),
            seed=0 if seed is None else checked_seed(seed),
            profile=None if profile is None else to_text(profile),
            atr=None if atr is None else to_hex(atr),
            uid=None if uid is None else to_hex(uid),
            image=None if image is None else to_text(image),
            load=_library.texts(load),
            variables=settings(variables),
            coverage=coverage and coverage._handle.pointer,
        )
        self._hold(Handle("card"))
        call("card_new", options, self._pointer)
        if Card._follow is not None:
            Card._follow(self)

    def _hold(self, handle: Handle) -> Card:
        self._handle: Handle = handle
        return self

    @property
    def _pointer(self) -> c_void_p:
        return self._handle.pointer

    @property
    def _is_open(self) -> bool:
        return hasattr(self, "_handle") and self._handle.is_open

    @staticmethod
    def _empty() -> Card:
        """A card whose pointer the library is about to fill in."""
        return Card.__new__(Card)._hold(Handle("card"))

    def load(self, *load: Path, variables: Variables | None = None) -> None:
        """Installs more: all of it, or none."""
        call("card_load", self._pointer, _library.texts(load), settings(variables))

    def delete(self, aid: Bytes) -> None:
        """Deletes an instance, and its data. It must not be selected."""
        call("card_delete", self._pointer, to_hex(aid))

    def create_image(self, path: Path) -> None:
        """Writes the card to a new file, and keeps it there from now on. `Card(image=path)` opens it again."""
        call("card_create_image", self._pointer, to_text(path))

    def close(self) -> None:
        """Ends the card's workers, and lets go of its image."""
        self._finish()
        self._handle.free()

    def _finish(self) -> None:
        action, self._before_closing = self._before_closing, None
        if action and self._is_open:
            action(self)

    __del__ = _finish

    def __enter__(self) -> Card:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a card cannot be copied or pickled; use fork() or create_image()")

    def __repr__(self) -> str:
        if not self._is_open:
            return "<Card, closed>"
        return f"<Card with seed {self.seed}{', after a ' + self.tear if self.tear else ''}>"

    # Commands

    def transmit(self, command: Bytes) -> Reply:
        """Sends one command exactly as given. If no reply comes, the error's code is "powerLost" or "noAnswer"."""
        if type(command) is not bytes:
            command = to_bytes(command)
        buffer, capacity, length, length_pointer = _replies.parts
        pointer = self._handle.pointer
        error = _library.transmit(pointer, command, c_size_t(len(command)), buffer, capacity, length_pointer)
        if error:
            raise _library.error_at(error)
        whole: bytes = buffer[: length.value]  # type: ignore[assignment]
        if len(whole) == 1:
            return OneByteReply(b"", whole[0])
        # Reply's own constructor is written in Python, and would take as long as the card does.
        return tuple.__new__(Reply, (whole[:-2], status_word(whole[-2:])))

    def expect(self, script: str) -> None:
        """Runs the text of a script, as `tessera run` does. Its first failure raises AssertionError.

        If a budget cannot be checked, the error's code is "noEstimate".
        """
        __tracebackhide__ = True
        _library.expect("card_expect", self._pointer, to_text(script))
        for caveat in self._text(_library.TEXT_CAVEATS).splitlines():
            warnings.warn(caveat, EstimateWarning, stacklevel=2)

    def reset(self) -> None:
        call("card_reset", self._pointer)

    def connection(self) -> CardConnection:
        """A pyscard connection, for client libraries that take one. It needs pyscard, but no pcscd."""
        from tessera._connection import Connection

        return Connection(self)

    @property
    def contactless(self) -> bool:
        """Whether commands and resets use the contactless interface."""
        return bool(self._info().is_contactless)

    @contactless.setter
    def contactless(self, is_contactless: bool) -> None:
        call("card_set_contactless", self._pointer, is_contactless)

    # Time

    @property
    def uptime(self) -> timedelta:
        """What Java Card applets get from SysTime.uptime. A reset or a loss of power makes it zero."""
        return timedelta(microseconds=self._info().uptime)

    def advance_time(self, duration: timedelta) -> None:
        """Adds to `uptime` at once. A card that is out of the reader has no power, and counts no time."""
        call("card_advance_time", self._pointer, to_microseconds(duration))

    # Real chips

    @property
    def hazards(self) -> list[Hazard]:
        """What Java Card code has done here that fails on some chips, once for each place, oldest first."""
        found: list[Hazard] = []
        while True:
            fields = _library.Hazard(size=ctypes.sizeof(_library.Hazard))
            call("card_hazard", self._pointer, len(found), fields)
            if fields.kind is None:
                return found
            texts = (fields.kind, fields.place, fields.reason, fields.description)
            found.append(Hazard(*(text.decode() for text in texts)))

    def start_timing(self) -> None:
        """Does what `timing=True` does, from now on. If nobody has timed the chip, the error's code is "noEstimate"."""
        call("card_start_timing", self._pointer)

    @property
    def estimate(self) -> Estimate:
        """The last command's. The error's code is "noEstimate" if there is none, as after a native plugin's command."""
        return Estimate._read("card_estimate", self._handle)

    def timed(self, within: timedelta | None = None) -> Stopwatch:
        """Starts timing, and adds up the commands of a `with` block, such as those of a tap.

        within: A budget. If the block's estimate is above it, its end raises AssertionError.
        """
        return Stopwatch(self._handle, within)

    # Faults

    @property
    def present(self) -> bool:
        """Whether the card is in the reader. Taking it out takes its power."""
        return bool(self._info().is_present)

    @present.setter
    def present(self, is_present: bool) -> None:
        call("card_set_present", self._pointer, is_present)

    def cut_power(self, *, before_write: int | None = None, after_write: int | None = None) -> None:
        """Makes the power fail once, at a coming write. They count from 1, across commands. No argument cancels."""
        if before_write is not None and after_write is not None:
            raise ValueError("the power fails before a write or after one, not both")
        write = after_write if before_write is None else before_write
        number = 0 if write is None else in_range(write, "a write's number", 1, 2**32 - 1)
        call("card_cut_power", self._pointer, number, after_write is not None)

    def inject(self, fault: str, on: str | None = None) -> None:
        """Makes one command go wrong, as in "lose reply": the next that starts with `on`, or the very next."""
        call("card_inject", self._pointer, to_text(fault), None if on is None else to_text(on))

    # Copies

    def fork(self, seed: int | None = None) -> Card:
        """An independent card in the same state. It draws the same random bytes, unless it gets a seed."""
        fork = Card._empty()
        call("card_fork", self._pointer, None if seed is None else c_uint64(checked_seed(seed)), fork._pointer)
        if Card._follow is not None and self._before_closing:
            Card._follow(fork)
        return fork

    def snapshot(self) -> Snapshot:
        snapshot = Snapshot()
        call("card_snapshot", self._pointer, snapshot._handle.pointer)
        return snapshot

    def restore(self, snapshot: Snapshot) -> None:
        """Makes the card exactly what it was."""
        call("card_restore", self._pointer, snapshot._handle.pointer)

    def tears(self, scenario: Callable[[Card], object]) -> Iterator[Card]:
        """Gives a fork for each place where the power can fail in `scenario(card)`: after each write, and before it.

        The scenario runs once more for each, and must make the same writes each time. What it raises once the power has
        failed is ignored. Its card is only lent to it. This card is not changed.
        """
        raised: list[BaseException] = []

        def run(number: int, context: None) -> bool:
            lent = Card._empty()
            lent._pointer.value = number
            try:
                scenario(lent)
            except BaseException as error:
                raised.append(error)
            lent._pointer.value = None
            return not raised

        callback = _library.Scenario(run)
        series = Handle("tears")
        call("tears_new", self._pointer, callback, None, series.pointer)

        def forks(callback: object) -> Iterator[Card]:
            while True:
                torn, description = Card._empty(), c_char_p()
                raised.clear()
                try:
                    call("tears_next", series.pointer, torn._pointer, description)
                except Error as error:
                    raise raised[0] if raised and error.code == "scenarioFailed" else error from None
                if raised and not isinstance(raised[0], Exception):
                    raise raised[0]
                if description.value is None:
                    return
                torn.tear = description.value.decode()
                yield torn

        # The library does not keep the callback alive, so the generator does.
        return forks(callback)

    # Looking inside

    @property
    def seed(self) -> int:
        return int(self._info().seed)

    @property
    def atr(self) -> bytes:
        """That of the interface in use."""
        info = self._info()
        return bytes(info.atr[: info.atr_length])

    @property
    def uid(self) -> bytes:
        info = self._info()
        return bytes(info.uid[: info.uid_length])

    @property
    def write_count(self) -> int:
        """How many persistent writes this card has made. A fork starts at 0."""
        return int(self._info().write_count)

    def call(self, aid: Bytes, hook: str, *arguments: int | bytes) -> Value:
        """Calls a plugin's test hook."""
        values = (_library.HookValue * len(arguments))(*map(_library.HookValue.of, arguments))
        result = _library.HookValue()
        call("card_call", self._pointer, to_hex(aid), to_text(hook), values, len(values), result)
        return result.read()

    def record(self, aid: Bytes, key: str) -> bytes | None:
        """One of a plugin's records, or None if there is no such record."""
        result = _library.HookValue()
        call("card_record", self._pointer, to_hex(aid), to_text(key), result)
        value = result.read()
        return value if isinstance(value, bytes) else None

    def field(self, aid: Bytes, name: str) -> Value:
        """A Java Card applet's field, such as "balance" or "keys[2].id"."""
        result = _library.HookValue()
        call("card_field", self._pointer, to_hex(aid), to_text(name), result)
        return result.read()

    def set_field(self, aid: Bytes, name: str, value: bool | int | bytes) -> None:
        """Sets such a field to a number, signed or not, a bool, or all the bytes of its array."""
        call("card_set_field", self._pointer, to_hex(aid), to_text(name), _library.HookValue.of(value))

    def start_trace(self, show_lines: bool = False) -> None:
        """Starts a trace, in place of any earlier one. With `show_lines` it has the Java source lines that ran."""
        call("card_start_trace", self._pointer, show_lines)

    def write_trace(self, path: Path, show_secrets: bool = False) -> None:
        """Saves the trace as .txt, .jsonl, .pcapng or .html, or its `script` as .apdu."""
        call("card_write_trace", self._pointer, to_text(path), show_secrets)

    @property
    def trace(self) -> str:
        """The trace so far, decoded."""
        return self._text(_library.TEXT_TRACE)

    @property
    def script(self) -> str:
        """A script that replays the card's life, if it has had a trace from its start. It holds PINs and keys."""
        return self._text(_library.TEXT_SCRIPT)

    @property
    def logs(self) -> list[str]:
        """What the applets have logged since the trace began."""
        return self._text(_library.TEXT_LOGS).splitlines()

    @property
    def crashes(self) -> list[str]:
        """The last hundred crashes of isolated plugins."""
        return self._text(_library.TEXT_CRASHES).splitlines()

    @property
    def warnings(self) -> list[str]:
        """The last hundred things that went through, but may not be what you meant."""
        return self._text(_library.TEXT_WARNINGS).splitlines()

    def _text(self, which: int) -> str:
        text = c_char_p()
        call("card_text", self._pointer, which, text)
        return (text.value or b"").decode()

    def _info(self) -> _library.Info:
        info = _library.Info(size=ctypes.sizeof(_library.Info))
        call("card_describe", self._pointer, info)
        return info


def checked_seed(seed: int) -> int:
    return in_range(seed, "a seed", 0, 2**64 - 1)


def settings(variables: Variables | None) -> ctypes.Array[c_char_p]:
    texts = []
    for name, value in (variables or {}).items():
        if "=" in name or not isinstance(value, (str, bytes)):
            raise ValueError(
                f"a variable has a name with no =, and text or bytes as its value, not {name!r}: {value!r}"
            )
        texts.append(f"{name}={value if isinstance(value, str) else value.hex()}")
    return _library.texts(texts)
