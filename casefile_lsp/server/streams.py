"""The two ends of the connection to the editor."""

import asyncio
import os
import threading
from contextlib import suppress


class Input:
    """The client's bytes, read ahead on a thread, so that we know when more are waiting."""

    def __init__(self, fd: int) -> None:
        self._stream = asyncio.StreamReader()
        self._loop = asyncio.get_running_loop()
        self._received = self._consumed = 0
        self._is_mid_message = False
        threading.Thread(target=self._read_ahead, args=(fd,), daemon=True).start()

    def is_waiting(self) -> bool:
        return self._is_mid_message or self._received > self._consumed

    async def readline(self) -> bytes:
        if not self._is_mid_message:
            await asyncio.sleep(0)  # Lets an async handler start before the next message.
        line = await self._stream.readline()
        self._consumed += len(line)
        self._is_mid_message = True
        return line

    async def readexactly(self, n: int) -> bytes:
        try:
            return await self._stream.readexactly(n)
        except asyncio.IncompleteReadError:
            return b""
        finally:
            self._consumed += n
            self._is_mid_message = False

    def _read_ahead(self, fd: int) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            with suppress(OSError):
                while chunk := os.read(fd, 1 << 20):
                    self._received += len(chunk)
                    self._loop.call_soon_threadsafe(self._stream.feed_data, chunk)
            self._loop.call_soon_threadsafe(self._stream.feed_eof)


class Output:
    def __init__(self, fd: int) -> None:
        self._file = open(fd, "wb")  # noqa: SIM115

    def write(self, data: bytes) -> None:
        with suppress(OSError):  # The editor has gone, which the input will show.
            self._file.write(data)
            self._file.flush()

    def close(self) -> None:
        """Runs that are winding down may still write, so it stays open until we exit."""
