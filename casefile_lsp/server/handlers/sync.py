"""Start-up, open documents, and changes on disk."""

import os

from lsprotocol import types

from casefile_lsp.folders import upwards
from casefile_lsp.project.discovery import is_config, is_ours
from casefile_lsp.project.names import CASE_SUFFIXES, CONFIG_NAME
from casefile_lsp.runner.system import process_is_alive
from casefile_lsp.server.app import Handlers, Server
from casefile_lsp.server.client import read_client
from casefile_lsp.server.runs import covered
from casefile_lsp.server.store import Buffer, path_of

handlers = Handlers()


@handlers.feature(types.INITIALIZE)
def initialize(ls: Server, params: types.InitializeParams) -> None:
    encoding = ls.workspace.position_encoding or "utf-16"
    ls.store.encoding = getattr(encoding, "value", encoding)
    ls.publisher.client = read_client(params)
    ls.root_uri = None if params.workspace_folders else ls.workspace.root_uri
    # From inside a container, the editor's process cannot be seen at all.
    if params.process_id and process_is_alive(params.process_id):
        ls.editor_pid = params.process_id


@handlers.feature(types.INITIALIZED)
def initialized(ls: Server, params: types.InitializedParams) -> None:
    if ls.client.watches_files:
        names = [CONFIG_NAME, *(f"*{suffix}" for suffix in CASE_SUFFIXES)]
        watchers: list[object] = [{"globPattern": f"**/{name}"} for name in names]
        # A folder that goes gives one event, under its own name.
        options = {"watchers": [*watchers, {"globPattern": "**/*", "kind": types.WatchKind.Delete}]}
        watch = types.Registration(
            "casefile-files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options
        )
        ls.client_register_capability(types.RegistrationParams([watch]))


@handlers.feature(types.SHUTDOWN)
def shutdown(ls: Server, params: None) -> None:
    ls.runs.shut_down()


@handlers.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    path = path_of(document.uri)
    ls.store.buffers[path] = Buffer(document.uri, document.text, document.version)
    _changed(ls, path)


@handlers.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    path = path_of(params.text_document.uri)
    if (buffer := ls.store.buffers.get(path)) is None:
        return
    text = buffer.text
    for change in params.content_changes:
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = ls.store.positions_in(path, text).span(change.range)
            text = text[:start] + change.text + text[end:]
        else:
            text = change.text
    ls.store.buffers[path] = Buffer(buffer.uri, text, params.text_document.version)
    _changed(ls, path)


@handlers.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    path = path_of(params.text_document.uri)
    if buffer := ls.store.buffers.pop(path, None):
        ls.store.forget(path)
        ls.publisher.closed(path, buffer.uri)
        if is_config(path):
            _changed(ls, path)


@handlers.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def did_change_files(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    ls.symbol_index.outdate()
    paths = {path_of(change.uri) for change in params.changes}
    if others := {path for path in paths if not is_ours(os.path.basename(path))}:
        paths = (paths - others) | {p for p in ls.store.runs if not others.isdisjoint(upwards(p))}
    for path in paths:
        if path not in ls.store.buffers:
            _changed(ls, path)


@handlers.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def did_change_folders(ls: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed, kept = {path_of(folder.uri) for folder in params.event.removed}, set(ls.folders)
    for path in list(ls.store.runs.keys() - ls.store.buffers.keys()):
        if kept.isdisjoint(upwards(path)) and not removed.isdisjoint(upwards(path)):
            ls.publisher.withdraw(path)


def look_at_disk(ls: Server) -> None:
    """For clients that watch no files, and for a config above the folders that they watch."""
    changed = ls.store.with_changed_config()
    if not ls.client.watches_files:
        changed += ls.publisher.changed_on_disk()
    ls.publisher.changed(changed)
    for config in ls.publisher.changed_configs():
        _changed(ls, config)


def _changed(ls: Server, path: str) -> None:
    paths = [path]
    if is_config(path):
        paths += covered(path, ls.store.runs)
        paths += ls.store.with_changed_config()
    ls.publisher.changed(paths)
