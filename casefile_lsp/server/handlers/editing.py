"""Lenses, hover, hints, code actions and completion."""

import os
from typing import Any

from lsprotocol import types

from casefile_lsp.folders import is_inside
from casefile_lsp.ide import actions, commands, completion, hints, hover, markdown
from casefile_lsp.problems import Fix
from casefile_lsp.project.names import CONFIG_NAME
from casefile_lsp.server import convert
from casefile_lsp.server.app import Handlers, Server
from casefile_lsp.server.store import Snapshot, uri_of
from casefile_lsp.spec import keys
from casefile_lsp.spec.templates import config_text
from casefile_lsp.text import Span

handlers = Handlers()

_QUICK_FIX, _REWRITE = types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite
_COMPLETION_KINDS = {
    completion.Kind.KEY: types.CompletionItemKind.Property,
    completion.Kind.FILE: types.CompletionItemKind.File,
    completion.Kind.VALUE: types.CompletionItemKind.Value,
}


@handlers.feature(types.TEXT_DOCUMENT_CODE_LENS)
def code_lenses(ls: Server, params: types.CodeLensParams) -> list[types.CodeLens]:
    snapshot = ls.snapshot(params)
    offers = commands.lenses(snapshot.view, is_running=ls.runs.is_running(snapshot.file.path))
    found = (convert.command(offer, snapshot, ls.client) for offer in offers)
    top = types.Range(types.Position(0, 0), types.Position(0, 0))
    return [types.CodeLens(top, command) for command in found if command]


@handlers.feature(types.TEXT_DOCUMENT_HOVER)
def hover_at(ls: Server, params: types.HoverParams) -> dict[str, Any] | None:
    snapshot = ls.snapshot(params)
    offset = snapshot.positions.offset(params.position)
    if snapshot.view:
        found = hover.hover_case(snapshot.view, offset)
    else:
        found = hover.hover_config(snapshot.file, offset)
    if found is None:
        return None
    return {
        "contents": _markup(ls, found.markdown),
        "range": snapshot.positions.plain_range(found.span),
    }


def _markup(ls: Server, text: str) -> dict[str, str]:
    if ls.client.renders_markdown:
        return {"kind": "markdown", "value": text}
    return {"kind": "plaintext", "value": markdown.as_plain_text(text)}


@handlers.feature(types.TEXT_DOCUMENT_INLAY_HINT)
def inlay_hints(ls: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    snapshot = ls.snapshot(params)
    if not (snapshot.view and ls.client.shows_hints):
        return []
    span = snapshot.positions.span(params.range)
    return [
        types.InlayHint(snapshot.positions.position(offset), label, padding_left=True)
        for offset, label in hints.inlay_hints(snapshot.view)
        if span.holds(offset)
    ]


@handlers.feature(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["{", "["])
)
def complete(ls: Server, params: types.CompletionParams) -> dict[str, Any]:
    snapshot = ls.snapshot(params)
    positions, view = snapshot.positions, snapshot.view
    found = completion.complete(
        snapshot.file.text,
        positions.offset(params.position),
        keys.CASE if view else keys.CONFIG,
        view.file.case.fixtures if view else (),
    )
    items = []
    for rank, (label, kind, span, text, snippet, doc, prefix) in enumerate(found):
        snippet = snippet if ls.client.takes_snippets else None
        item = {
            "label": label,
            "kind": _COMPLETION_KINDS[kind],
            "filterText": prefix + label,
            "sortText": f"{rank:03}",
            "textEdit": {"range": positions.plain_range(span), "newText": snippet or text},
            "insertTextFormat": types.InsertTextFormat(2 if snippet else 1),
        }
        items.append(item | {"documentation": _markup(ls, doc)} if doc else item)
    return {"isIncomplete": len(items) >= completion.MOST_COMPLETIONS, "items": items}


@handlers.feature(types.TEXT_DOCUMENT_CODE_ACTION)
def code_actions(ls: Server, params: types.CodeActionParams) -> list[dict[str, Any]]:
    snapshot = ls.snapshot(params)
    view, span = snapshot.view, snapshot.positions.span(params.range)
    if view:
        found = actions.case_actions(view, span)
    else:
        found = actions.quick_fixes(
            snapshot.problems, actions.whole_lines(snapshot.file.text, span)
        )
    converted = [_code_action(ls, snapshot, action) for action in found]
    if view and snapshot.is_file and ls.client.creates_files and actions.needs_config(view, span):
        converted.append(_create_config(ls, snapshot))
    # These apply anywhere, so offering them unasked would light the bulb on every line.
    if params.context.trigger_kind != types.CodeActionTriggerKind.Automatic:
        offers = commands.run_offers(
            view,
            is_busy=ls.runs.is_busy,
            has_failures=any(stored.status.is_bad for stored in ls.store.runs.values()),
        )
        converted += [
            _code_action(ls, snapshot, actions.Action(offer))
            for offer in offers
            if snapshot.is_file or offer.verb is not commands.Verb.RUN_FOLDER
        ]
    only = params.context.only
    return [
        action
        for action in converted
        if not only or any(f"{action['kind']}.".startswith(f"{_name(kind)}.") for kind in only)
    ]


def _name(kind: types.CodeActionKind | str) -> str:
    return kind.value if isinstance(kind, types.CodeActionKind) else kind


def _code_action(ls: Server, snapshot: Snapshot, action: actions.Action) -> dict[str, Any]:
    does = action.does
    kind = _REWRITE if action.is_refactoring else _QUICK_FIX
    converted: dict[str, Any] = {"title": does.title, "kind": kind.value}
    if isinstance(does, Fix):
        converted["edit"] = convert.workspace_edit([(snapshot, does.edits)], ls.client)
        converted["isPreferred"] = does.certain
    else:
        converted["command"] = convert.command(does, snapshot, ls.client)
    if action.problem:
        converted["diagnostics"] = [convert.diagnostic(snapshot, action.problem)]
    return converted


def _create_config(ls: Server, snapshot: Snapshot) -> dict[str, Any]:
    path = snapshot.file.path
    above = [folder for folder in ls.folders if is_inside(path, folder)]
    uri = uri_of(os.path.join(max(above, key=len, default=os.path.dirname(path)), CONFIG_NAME))
    start = snapshot.positions.plain_range(Span(0, 0))
    text = {
        "textDocument": {"uri": uri, "version": None},
        "edits": [{"range": start, "newText": config_text(("./my-program",))}],
    }
    return {
        "title": f"Create `{CONFIG_NAME}`",
        "kind": _QUICK_FIX.value,
        "edit": {"documentChanges": [{"kind": "create", "uri": uri}, text]},
    }
