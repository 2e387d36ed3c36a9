"""As much of DESFire EV1's AES messaging as a fare gate needs, over any function that sends an APDU."""

import os
import zlib
from collections.abc import Callable

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

Transmit = Callable[[bytes], bytes]

SELECT_APPLICATION, AUTHENTICATE, MORE = 0x5A, 0xAA, 0xAF
BLOCK = 16


class Refused(Exception):
    """The card's status, or 0 if its answer cannot be trusted."""

    def __init__(self, status: int) -> None:
        super().__init__(f"status {status:04X}" if status else "the card's answer fails its integrity check")
        self.status = status


def crc(data: bytes) -> bytes:
    return (zlib.crc32(data) ^ 0xFFFFFFFF).to_bytes(4, "little")


class Session:
    """An authenticated session. One initialization vector runs through every command and reply."""

    def __init__(self, transmit: Transmit, application: bytes, key_number: int, key: bytes) -> None:
        self.transmit, self.key_number, self.card_key = transmit, key_number, key
        self.exchange(SELECT_APPLICATION, application)
        self.authenticate()

    def authenticate(self) -> None:
        self.key, self.iv = self.card_key, bytes(BLOCK)
        ours, theirs = os.urandom(BLOCK), self.decrypt(self.frame(AUTHENTICATE, bytes([self.key_number]))[0])
        if self.decrypt(self.exchange(MORE, self.encrypt(ours + theirs[1:] + theirs[:1]))) != ours[1:] + ours[:1]:
            raise Refused(0)
        self.key, self.iv = ours[:4] + theirs[:4] + ours[12:] + theirs[12:], bytes(BLOCK)

    def plain(self, code: int, data: bytes = b"") -> bytes:
        self.mac(bytes([code]) + data)
        return self.checked(self.exchange(code, data))

    def with_mac(self, code: int, data: bytes) -> None:
        self.checked(self.exchange(code, data + self.mac(bytes([code]) + data)))

    def write_encrypted(self, code: int, header: bytes, secret: bytes) -> None:
        body = secret + crc(bytes([code]) + header + secret)
        self.checked(self.exchange(code, header + self.encrypt(body + bytes(-len(body) % BLOCK))))

    def read_encrypted(self, code: int, header: bytes, length: int) -> bytes:
        self.mac(bytes([code]) + header)
        body = self.decrypt(self.exchange(code, header))
        if body[length:][:4] != crc(body[:length] + b"\0"):
            raise Refused(0)
        return body[:length]

    def frame(self, code: int, data: bytes) -> tuple[bytes, bool]:
        """The reply's data, and whether more is to come."""
        reply = self.transmit(bytes([0x90, code, 0, 0]) + (bytes([len(data)]) + data if data else b"") + b"\0")
        status = int.from_bytes(reply[-2:], "big")
        if status not in (0x9100, 0x9100 | MORE):
            raise Refused(status)
        return reply[:-2], status != 0x9100

    def exchange(self, code: int, data: bytes) -> bytes:
        reply, has_more = self.frame(code, data)
        while has_more:
            piece, has_more = self.frame(MORE, b"")
            reply += piece
        return reply

    def checked(self, reply: bytes) -> bytes:
        if reply[-8:] != self.mac(reply[:-8] + b"\0"):
            raise Refused(0)
        return reply[:-8]

    def mac(self, message: bytes) -> bytes:
        """CMAC, but from the session's vector, which no library offers."""
        is_whole = len(message) % BLOCK == 0
        subkey = int.from_bytes(Cipher(algorithms.AES(self.key), modes.ECB()).encryptor().update(bytes(BLOCK)), "big")
        for _ in range(1 if is_whole else 2):
            subkey = subkey << 1 ^ (subkey >> 127) * (1 << 128 | 0x87)
        padded = message if is_whole else message + b"\x80" + bytes(-(len(message) + 1) % BLOCK)
        self.encrypt((int.from_bytes(padded, "big") ^ subkey).to_bytes(len(padded), "big"))
        return self.iv[:8]

    def encrypt(self, data: bytes) -> bytes:
        result: bytes = Cipher(algorithms.AES(self.key), modes.CBC(self.iv)).encryptor().update(data)
        self.iv = result[-BLOCK:]
        return result

    def decrypt(self, data: bytes) -> bytes:
        result: bytes = Cipher(algorithms.AES(self.key), modes.CBC(self.iv)).decryptor().update(data)
        self.iv = data[-BLOCK:]
        return result
