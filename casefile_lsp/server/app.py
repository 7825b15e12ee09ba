"""The server object, which handlers receive as `ls`."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Protocol, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from casefile_lsp import __version__
from casefile_lsp.server import protocol
from casefile_lsp.server.client import Client
from casefile_lsp.server.publisher import Publisher
from casefile_lsp.server.runs import Runs
from casefile_lsp.server.store import Snapshot, Store, path_of
from casefile_lsp.server.symbol_index import SymbolIndex

Handler = TypeVar("Handler", bound=Callable[..., Any])


class _AboutDocument(Protocol):
    @property
    def text_document(self) -> types.TextDocumentIdentifier: ...


class Server(LanguageServer):
    def __init__(self) -> None:
        # Incremental, because VS Code holds back a full sync for 200 ms after each keystroke.
        super().__init__(
            "casefile-lsp",
            __version__,
            types.TextDocumentSyncKind.Incremental,
            protocol_cls=protocol.Protocol,
            converter_factory=protocol.converter,
        )
        self.store = Store()
        self.publisher = Publisher(self, self.store, lambda path: self.runs.is_running(path))
        self.runs: Runs = Runs(self.store, self.publisher)
        self.symbol_index = SymbolIndex()
        self.root_uri: str | None = None
        """For a client that names no workspace folders."""
        self.editor_pid: int | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def client(self) -> Client:
        return self.publisher.client

    @property
    def folders(self) -> list[str]:
        uris = list(self.workspace.folders) or [self.root_uri]
        return [path_of(uri) for uri in uris if uri and uri.startswith("file:")]

    def snapshot(self, params: _AboutDocument) -> Snapshot:
        return self.store.snapshot(path_of(params.text_document.uri))

    def in_background(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)  # The loop itself keeps only a weak reference.
        task.add_done_callback(self._tasks.discard)
        return task

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        # VS Code turns `[text](target)` in a notification into a link, even to a command.
        self.window_show_message(types.ShowMessageParams(kind, message.replace("](", "] (")))


class Handlers:
    """One module's handlers, to be put on each server that is made."""

    def __init__(self) -> None:
        self._features: list[tuple[str, Any, Callable[..., Any]]] = []
        self._commands: list[tuple[str, Callable[..., Any]]] = []

    def feature(self, method: str, options: Any = None) -> Callable[[Handler], Handler]:
        def note(handler: Handler) -> Handler:
            self._features.append((method, options, handler))
            return handler

        return note

    def command(self, name: str) -> Callable[[Handler], Handler]:
        def note(handler: Handler) -> Handler:
            self._commands.append((name, handler))
            return handler

        return note

    def install(self, server: Server) -> None:
        for method, options, handler in self._features:
            server.feature(method, options)(handler)
        for name, handler in self._commands:
            server.command(name)(handler)
