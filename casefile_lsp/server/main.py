"""Serves on stdio until the editor goes away, in whatever way it does."""

import asyncio
import logging
import os
import sys
import threading
from contextlib import suppress

from pygls.exceptions import JsonRpcException
from pygls.io_ import run_async

from casefile_lsp.runner import system
from casefile_lsp.server.app import Server
from casefile_lsp.server.handlers import editing, navigation, running, sync
from casefile_lsp.server.streams import Input, Output

_HEARTBEAT_SECONDS = 0.5


def create_server() -> Server:
    server = Server()
    for module in (sync, running, editing, navigation):
        module.handlers.install(server)
    return server


async def _heartbeat(server: Server) -> None:
    """Returns once the editor's process has gone."""
    while True:
        await asyncio.sleep(_HEARTBEAT_SECONDS)
        if server.editor_pid and not system.process_is_alive(server.editor_pid):
            return
        sync.look_at_disk(server)


async def _serve(server: Server, input_fd: int) -> None:
    reader = Input(input_fd)
    server.publisher.input_is_waiting = reader.is_waiting
    heartbeat = asyncio.create_task(_heartbeat(server))
    serving = asyncio.current_task()
    assert serving is not None
    heartbeat.add_done_callback(lambda _: serving.cancel())
    loop = asyncio.get_running_loop()
    system.on_termination(lambda: loop.call_soon_threadsafe(serving.cancel))
    with suppress(asyncio.CancelledError):
        await run_async(threading.Event(), reader, server.protocol)


def _is_a_fault(record: logging.LogRecord) -> bool:
    """pygls also logs a traceback for a request that we refuse on purpose."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))


def serve() -> int:
    # Nothing else, neither a stray print nor a child, may touch the protocol's streams.
    input_fd, output_fd = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    logging.basicConfig(level=logging.ERROR)
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_a_fault)
    sys.setswitchinterval(0.0005)  # So that a request is answered promptly while a suite runs.
    server = create_server()
    server.protocol.set_writer(Output(output_fd))
    try:
        asyncio.run(_serve(server, input_fd))
    finally:
        server.runs.shut_down()
    return 0
