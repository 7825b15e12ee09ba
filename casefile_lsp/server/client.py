"""What the client can do, reduced once to flags."""

from typing import NamedTuple

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]


class Client(NamedTuple):
    refreshes_lenses: bool = False
    shows_hints: bool = False
    shows_progress: bool = False
    watches_files: bool = False
    checks_versions: bool = False
    creates_files: bool = False
    takes_snippets: bool = False
    nests_symbols: bool = False
    renders_markdown: bool = True
    wants_results: bool = False
    diff_command: str | None = None


def read_client(params: types.InitializeParams) -> Client:
    def can(name: str) -> bool:
        return bool(get_capability(params.capabilities, name))

    options = params.initialization_options
    options = options if isinstance(options, dict) else {}
    edits = params.capabilities.workspace and params.capabilities.workspace.workspace_edit
    formats = get_capability(params.capabilities, "text_document.hover.content_format")
    return Client(
        refreshes_lenses=can("workspace.code_lens.refresh_support"),
        # Without a refresh, hints would outlive the result that they show.
        shows_hints=can("workspace.inlay_hint.refresh_support") and options.get("inlayHints", True),
        shows_progress=can("window.work_done_progress"),
        watches_files=can("workspace.did_change_watched_files.dynamic_registration"),
        # Neovim names only resource operations, which imply `documentChanges`.
        checks_versions=bool(edits and (edits.document_changes or edits.resource_operations)),
        creates_files=bool(edits and "create" in (edits.resource_operations or ())),
        takes_snippets=can("text_document.completion.completion_item.snippet_support"),
        nests_symbols=can("text_document.document_symbol.hierarchical_document_symbol_support"),
        renders_markdown="markdown" in (formats or ["markdown"]),
        wants_results=bool(options.get("results")),
        diff_command=options.get("diffCommand"),
    )
