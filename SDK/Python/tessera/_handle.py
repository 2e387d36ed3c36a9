"""What the library lends to Python."""

from __future__ import annotations

import os
from collections.abc import Callable
from ctypes import c_void_p

from tessera._library import call
from tessera._values import Error


class Handle:
    """Owns something of the library's, and frees it once."""

    running_process: object = object()

    def __init__(self, kind: str) -> None:
        self.kind: str = kind
        self.slot: c_void_p = c_void_p()
        self.process: object = Handle.running_process

    @property
    def pointer(self) -> c_void_p:
        """A child of os.fork() must leave its parent's workers and images alone."""
        if self.process is not self.running_process:
            message = f"the {self.kind} belongs to the process that forked this one; make a new card in the child"
            raise Error(message, "staleHandle", "", None)
        return self.slot

    @property
    def is_open(self) -> bool:
        return bool(self.slot) and self.process is self.running_process

    # The default keeps the function while the interpreter shuts down.
    def free(self, call: Callable[..., None] = call) -> None:
        number, self.slot.value = self.slot.value, None
        if number and self.process is self.running_process:
            call(self.kind + "_free", number)

    __del__ = free


os.register_at_fork(after_in_child=lambda: setattr(Handle, "running_process", object()))
