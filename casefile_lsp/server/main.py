"""Serves on stdio until the editor goes away, in whatever way it does."""

import asyncio
import logging
import os
import sys
import threading
from contextlib import suppress

from pygls.io_ import StdoutWriter, run_async

from casefile_lsp.runner import system
from casefile_lsp.server.app import Server
from casefile_lsp.server.handlers import editing, navigation, running, sync

_HEARTBEAT_SECONDS = 0.5


def create_server() -> Server:
    server = Server()
    for module in (sync, running, editing, navigation):
        module.handlers.install(server)
    return server


class _Input:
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


async def _heartbeat(server: Server) -> None:
    """Returns once the editor's process has gone."""
    while True:
        await asyncio.sleep(_HEARTBEAT_SECONDS)
        if server.editor_pid and not system.process_is_alive(server.editor_pid):
            return
        sync.look_at_disk(server)


async def _serve(server: Server, input_fd: int) -> None:
    reader = _Input(input_fd)
    server.publisher.input_is_waiting = reader.is_waiting
    heartbeat = asyncio.create_task(_heartbeat(server))
    serving = asyncio.current_task()
    assert serving is not None
    heartbeat.add_done_callback(lambda _: serving.cancel())
    loop = asyncio.get_running_loop()
    system.on_termination(lambda: loop.call_soon_threadsafe(serving.cancel))
    with suppress(asyncio.CancelledError):
        await run_async(threading.Event(), reader, server.protocol)


def serve() -> int:
    # Nothing else, neither a stray print nor a child, may touch the protocol's streams.
    input_fd, output_fd = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    logging.basicConfig(level=logging.ERROR)
    sys.setswitchinterval(0.0005)  # So that a request is answered promptly while a suite runs.
    server = create_server()
    server.protocol.set_writer(StdoutWriter(open(output_fd, "wb")))  # noqa: SIM115
    try:
        asyncio.run(_serve(server, input_fd))
    finally:
        server.runs.shut_down()
    return 0
