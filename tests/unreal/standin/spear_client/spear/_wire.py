"""Messages between the two halves of the stand-in: a length, then plain values. A tuple in a payload is a handle.

A request is [number, mode, name, arguments] and its answer [number, value]. The value `...` stands for whatever the
entry point's return type gives when default-constructed.
"""

import marshal
import struct

_LENGTH = struct.Struct("<I")
NULL = (0, -1, 0)


class Channel:
    def __init__(self, link):
        self.link, self._buffer = link, bytearray()

    def send(self, message):
        body = marshal.dumps(message)
        self.link.sendall(_LENGTH.pack(len(body)) + body)

    def fill(self):
        """Reads once from the socket."""
        if not (chunk := self.link.recv(1 << 16)):
            raise ConnectionResetError
        self._buffer += chunk

    def take(self):
        """The next message, or None until all of it has arrived."""
        if len(self._buffer) < _LENGTH.size:
            return None
        end = _LENGTH.size + _LENGTH.unpack_from(self._buffer)[0]
        if len(self._buffer) < end:
            return None
        message = marshal.loads(self._buffer[_LENGTH.size : end])
        del self._buffer[:end]
        return message
