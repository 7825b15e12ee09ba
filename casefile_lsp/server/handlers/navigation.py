"""Definition, references, rename, symbols and folding."""

import asyncio
from collections.abc import Iterator
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from casefile_lsp.ide import mentions, outline, rename
from casefile_lsp.server import convert
from casefile_lsp.server.app import Handlers, Server
from casefile_lsp.server.positions import Positions
from casefile_lsp.server.store import Snapshot, uri_of
from casefile_lsp.spec import keys

handlers = Handlers()

_MOST_WORKSPACE_SYMBOLS = 200
_SYMBOL_KINDS = {
    outline.Kind.KEY: types.SymbolKind.Property.value,
    outline.Kind.FILE: types.SymbolKind.File.value,
    outline.Kind.STEP: types.SymbolKind.Event.value,
    outline.Kind.CALL: types.SymbolKind.Function.value,
}


@handlers.feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    snapshot = ls.snapshot(params)
    offset = snapshot.positions.offset(params.position)
    span = mentions.definition(snapshot.view.file, offset) if snapshot.view else None
    return types.Location(snapshot.uri, snapshot.positions.range(span)) if span else None


@handlers.feature(types.TEXT_DOCUMENT_REFERENCES)
def references(ls: Server, params: types.ReferenceParams) -> list[dict[str, Any]]:
    snapshot = ls.snapshot(params)
    reference = _reference(snapshot, params.position)
    if not (reference and snapshot.view):
        return []
    file = snapshot.view.file
    spans = [mention.span for mention in mentions.mentions(file, reference.fixture)]
    if params.context.include_declaration:
        spans.append(file.parsed.fixture_keys[reference.fixture].span)
    return [
        {"uri": snapshot.uri, "range": snapshot.positions.plain_range(s)} for s in sorted(spans)
    ]


@handlers.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(
    ls: Server, params: types.PrepareRenameParams
) -> types.PrepareRenamePlaceholder | None:
    snapshot = ls.snapshot(params)
    if reference := _reference(snapshot, params.position):
        span = snapshot.positions.range(reference.span)
        return types.PrepareRenamePlaceholder(span, reference.fixture)
    return None


@handlers.feature(types.TEXT_DOCUMENT_RENAME)
def rename_fixture(ls: Server, params: types.RenameParams) -> dict[str, Any] | None:
    snapshot = ls.snapshot(params)
    reference = _reference(snapshot, params.position)
    if not (reference and snapshot.view and snapshot.file.document.is_whole):
        if reference:
            ls.tell("Fix the YAML before renaming, or a mention could be missed.")
        return None
    try:
        edits = rename.rename(snapshot.view.file, reference.fixture, params.new_name)
    except rename.CannotRenameError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None
    return convert.workspace_edit([(snapshot, edits)], ls.client)


@handlers.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def document_symbols(ls: Server, params: types.DocumentSymbolParams) -> list[dict[str, Any]]:
    snapshot = ls.snapshot(params)
    found = outline.symbols(snapshot.file.document, keys.CASE if snapshot.view else keys.CONFIG)
    return (
        _nested(found, snapshot.positions) if ls.client.nests_symbols else [*_flat(found, snapshot)]
    )


@handlers.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
def folding_ranges(ls: Server, params: types.FoldingRangeParams) -> list[dict[str, int]]:
    snapshot = ls.snapshot(params)
    number = snapshot.positions.lines.number
    ends: dict[int, int] = {}
    for start, end in outline.foldable(snapshot.file.document):
        ends.setdefault(number(start), number(end))
    return [{"startLine": start, "endLine": end} for start, end in ends.items()]


@handlers.feature(types.WORKSPACE_SYMBOL)
async def workspace_symbols(
    ls: Server, params: types.WorkspaceSymbolParams
) -> list[dict[str, Any]]:
    entries = await asyncio.to_thread(
        ls.symbol_index.search, params.query, ls.folders, _MOST_WORKSPACE_SYMBOLS
    )
    symbols = []
    for entry in entries:
        start = {"line": entry.line, "character": 0}
        symbols.append(
            {
                "name": entry.name,
                "kind": types.SymbolKind.File if entry.is_fixture else types.SymbolKind.Module,
                "containerName": entry.container,
                "location": {"uri": uri_of(entry.path), "range": {"start": start, "end": start}},
            }
        )
    return symbols


def _reference(snapshot: Snapshot, position: types.Position) -> mentions.Reference | None:
    offset = snapshot.positions.offset(position)
    return mentions.reference_at(snapshot.view.file, offset) if snapshot.view else None


def _nested(symbols: list[outline.Symbol], positions: Positions) -> list[dict[str, Any]]:
    converted = []
    for name, kind, span, name_span, children in symbols:
        selection = positions.plain_range(name_span)
        symbol = {
            "name": name,
            "kind": _SYMBOL_KINDS[kind],
            "range": {"start": selection["start"], "end": positions.plain_position(span.end)},
            "selectionRange": selection,
        }
        if children:
            symbol["children"] = _nested(children, positions)
        converted.append(symbol)
    return converted


def _flat(symbols: list[outline.Symbol], snapshot: Snapshot) -> Iterator[dict[str, Any]]:
    for symbol in symbols:
        location = {"uri": snapshot.uri, "range": snapshot.positions.plain_range(symbol.span)}
        yield {"name": symbol.name, "kind": _SYMBOL_KINDS[symbol.kind], "location": location}
        yield from _flat(symbol.children, snapshot)
