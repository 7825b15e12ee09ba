"""Hover: the diff of a failed expectation, a key's meaning, and what the lens would run."""

from typing import NamedTuple

from casefile_lsp.compare import presentation
from casefile_lsp.compare.mismatch import Mismatch
from casefile_lsp.core.loading import CaseFile, ConfigFile
from casefile_lsp.display import clip
from casefile_lsp.ide.markdown import code, fenced
from casefile_lsp.ide.view import View
from casefile_lsp.spec import keys
from casefile_lsp.spec.document import Document
from casefile_lsp.spec.source_map import content_end
from casefile_lsp.text import Span, line_end, line_start
from casefile_lsp.words import command_line

_MOST_DIFFS = 5


class Hover(NamedTuple):
    markdown: str
    span: Span


def hover_case(view: View, offset: int) -> Hover | None:
    document = view.file.document
    sections = [_mismatch_text(mismatch) for mismatch in _mismatches_at(view, offset)]
    if len(sections) > _MOST_DIFFS:
        sections[_MOST_DIFFS:] = [f"{len(sections) - _MOST_DIFFS} more left out."]
    if not sections:
        sections += _key_text(document, offset, keys.CASE)
        if offset <= line_end(document.text, 0):
            sections.append(_what_runs(view.file))
    return _hover(sections, document.text, offset)


def hover_config(file: CaseFile | ConfigFile, offset: int) -> Hover | None:
    sections = _key_text(file.document, offset, keys.CONFIG)
    if file.config.command and offset <= line_end(file.text, 0):
        sections.append("**Runs**\n" + fenced(clip(command_line(file.config.command), 1000), "sh"))
    return _hover(sections, file.text, offset)


def key_doc(key: keys.Key) -> str:
    return f"**{key.name}**: {key.shape.value}\n\n{key.doc}\n\n{fenced(key.usage, 'yaml')}"


def _hover(sections: list[str], text: str, offset: int) -> Hover | None:
    line = Span(line_start(text, offset), line_end(text, offset))
    return Hover("\n\n---\n\n".join(sections), line) if sections else None


def _mismatches_at(view: View, offset: int) -> list[Mismatch]:
    """Those marked on this line, or whose expectation holds the offset."""
    document = view.file.document
    line = Span(line_start(document.text, offset), line_end(document.text, offset))
    found = {id(mismatch): mismatch for mismatch, mark in view.marks if mark.span.touches(line)}
    for mismatch in {id(mismatch): mismatch for mismatch, _ in view.marks}.values():
        if mismatch.where and (node := document.find(mismatch.where)):
            start = document.label_span(mismatch.where).start
            if start <= offset <= content_end(document.text, node):
                found[id(mismatch)] = mismatch
    return list(found.values())


def _mismatch_text(mismatch: Mismatch) -> str:
    heading = f"{code(mismatch.subject)}: `-` expected, `+` actual"
    if mismatch.diff:
        return f"{heading}\n\n{fenced(presentation.render(mismatch.diff), 'diff')}"
    if isinstance(mismatch.expected, int):
        return f"{heading}\n\n" + fenced(f"- {mismatch.expected}\n+ {mismatch.actual!r}", "diff")
    # Editors show the diagnostic's own message above this.
    return f"{code(mismatch.subject)}: {mismatch.code.explanation}"


def _key_text(document: Document, offset: int, top: keys.Scope) -> list[str]:
    found = document.at(offset)
    if found is None:
        return []
    path, place = found
    if not (place.key and place.key.span.holds(offset)):
        return []
    shape, scope = keys.meaning_at(path[:-1], top)
    name = place.key.value
    if scope and name in scope.keys:
        return [key_doc(scope.keys[name])]
    if scope is keys.CASE:
        where = "the case's own HOME" if name.startswith("~/") else "the work directory"
        return [
            f"**Fixture**: the file {code(clip(name, 200))}, written into {where} before the run."
        ]
    if shape is keys.Shape.FILES:
        return [f"The file {code(clip(name, 200))} as it must be after the run."]
    return []


def _what_runs(file: CaseFile) -> str:
    config, first = file.config, file.case.steps[0]
    command = first.command or config.command
    executor = f"python:{config.python}" if config.python else f"node:{config.node}"
    if file.has_program:
        line = command_line((*(command or (executor,)), *first.args))
        runs = "**Runs**\n" + fenced(clip(line, 1000), "sh")
    else:
        runs = "**No command** is set."
    settings = [f"timeout {file.case.timeout or config.timeout:g} s"]
    settings += ["strict"] * config.strict
    source = "No config"
    if file.config_file:
        source = f"Config {code(file.config_name)}"
    return f"{runs}\n\n{' · '.join([source, *settings])}"
