"""Code actions for a stretch of a file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from casefile_lsp.core.accept import CannotAcceptError, Part, acceptable_parts, check_stream
from casefile_lsp.core.generalise import generalised
from casefile_lsp.core.loading import CaseFile
from casefile_lsp.display import quoted
from casefile_lsp.ide.commands import Offer, Verb
from casefile_lsp.ide.edits import edits_between
from casefile_lsp.ide.view import View
from casefile_lsp.model import step_path
from casefile_lsp.problems import Code, Fix, Problem
from casefile_lsp.spec import paths, render, spelling
from casefile_lsp.spec.nodes import Mapping, Scalar
from casefile_lsp.spec.rewrite import Changes, rewrite
from casefile_lsp.spec.source_map import content_end
from casefile_lsp.text import Span, insertion, line_end, line_start, newline_of


class Action(NamedTuple):
    does: Fix | Offer
    problem: Problem | None = None
    is_refactoring: bool = False


def whole_lines(text: str, span: Span) -> Span:
    return Span(line_start(text, span.start), line_end(text, span.end))


def quick_fixes(problems: list[Problem], lines: Span) -> list[Action]:
    return [
        Action(fix, problem)
        for problem in problems
        if problem.span.touches(lines)
        for fix in problem.fixes
    ]


def case_actions(view: View, span: Span) -> list[Action]:
    lines = whole_lines(view.file.text, span)
    return [
        *quick_fixes(view.problems, lines),
        *_accepting(view, lines),
        *_wildcards(view, lines),
        *_unchecked_streams(view, lines),
        *_to_block(view.file, span.start),
        *_new_fixture(view.file, span.start),
    ]


def needs_config(view: View, span: Span) -> bool:
    lines = whole_lines(view.file.text, span)
    return view.file.config_file is None and any(
        problem.code is Code.NO_COMMAND and problem.span.touches(lines) for problem in view.problems
    )


def _accepting(view: View, lines: Span) -> Iterator[Action]:
    result = view.result
    if result is None:
        return
    if view.can_accept:
        yield Action(Offer("Accept the actual output", Verb.ACCEPT))
    parts = acceptable_parts(result)
    offered: set[Offer] = set()
    for mismatch, mark in view.marks:
        if not (mark.span.touches(lines) and any(mismatch is part for part in parts)):
            continue
        offers = []
        if len(parts) > 1 or not view.can_accept:
            title = f"Accept only {quoted(mismatch.subject)}"
            offers.append(Offer(title, Verb.ACCEPT, Part(mismatch.where)))
        hunks = mismatch.diff.hunks if mismatch.diff and not mismatch.is_call_list else []
        if mark.hunk and len(hunks) > 1:
            part = Part(mismatch.where, hunks.index(mark.hunk))
            offers.append(Offer("Accept only this difference (hunk)", Verb.ACCEPT, part))
        for offer in offers:
            if offer not in offered:
                offered.add(offer)
                yield Action(offer, result.problem_at(mismatch, mark))


def _wildcards(view: View, lines: Span) -> Iterator[Action]:
    here = {id(marked.mismatch): marked for marked in view.marks if marked.mark.span.touches(lines)}
    for mismatch, mark in here.values():
        if view.result and (changes := generalised(mismatch)):
            title = "Match the changing time or id with `{{*}}`"
            for fix in _rewriting(title, view.file, changes):
                yield Action(fix, view.result.problem_at(mismatch, mark))


def _unchecked_streams(view: View, lines: Span) -> Iterator[Action]:
    for step, stream, span, _ in view.unchecked:
        if view.result and span.touches(lines):
            with suppress(CannotAcceptError):
                text = check_stream(view.result, step, stream).file.text
                yield Action(Fix(f"Check `{stream}` too", edits_between(view.file.text, text)))
            anything: Changes = {(*step_path(step), stream): {}}
            yield from map(Action, _rewriting(f"Allow any `{stream}`", view.file, anything))


def _to_block(file: CaseFile, offset: int) -> Iterator[Action]:
    found = file.document.at(offset)
    if found is None or not file.document.is_whole:
        return
    path, (parent, key, node) = found
    if not (key and isinstance(node, Scalar) and node.style in ("'", '"')):
        return
    if parent.flow or node.origin or node.tag or not render.fits_block(node.value):
        return
    text = rewrite(file.document, {path: node.value.encode()})
    converted = file.with_text(text)
    block = converted.document.find(path)
    if isinstance(block, Scalar) and block.is_block and converted.case == file.case:
        fix = Fix("Convert to a `|` block", edits_between(file.text, text))
        yield Action(fix, is_refactoring=True)


def _new_fixture(file: CaseFile, offset: int) -> Iterator[Action]:
    found, root = file.document.at(offset), file.document.root
    if found is None or not isinstance(root, Mapping) or root.flow or not file.document.is_whole:
        return
    path, (_, _, node) = found
    if path[-2:-1] != ("args",) or not isinstance(node, Scalar):
        return
    name = paths.canonical_or_none(re.sub(r"^--?[\w-]+=", "", node.value))
    if not name or name.startswith("-") or re.search(r"[*?\n]", name):
        return
    if any(f"{fixture}/".startswith(f"{name}/") for fixture in file.case.fixtures):
        return
    key = render.word(spelling.fixture_key(name))
    above = root.get("args") or root.children[-1]
    margin = " " * (root.children[0].start - line_start(file.text, root.children[0].start))
    end = line_end(file.text, content_end(file.text, above))
    edit = insertion(end, f"{newline_of(file.text)}{margin}{key}: |")
    yield Action(Fix(f"Add a fixture {quoted(name)}", (edit,)), is_refactoring=True)


def _rewriting(title: str, file: CaseFile, changes: Changes) -> Iterator[Fix]:
    """Nothing, unless the new text is valid and leaves the inputs as they are."""
    new = file.with_text(rewrite(file.document, changes))
    if not new.errors and new.plan.inputs == file.plan.inputs:
        yield Fix(title, edits_between(file.text, new.text))
