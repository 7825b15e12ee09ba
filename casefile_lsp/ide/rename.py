"""Renames a fixture and its mentions."""

import re
import shlex
from itertools import groupby

from casefile_lsp.core.loading import CaseFile
from casefile_lsp.display import quoted
from casefile_lsp.ide.mentions import Mention, Role, mentions
from casefile_lsp.model import HOME_PREFIX
from casefile_lsp.spec import paths, render, spelling
from casefile_lsp.spec.nodes import Mapping
from casefile_lsp.spec.source_map import body_start
from casefile_lsp.text import Edit, Span, apply_edits


class CannotRenameError(Exception):
    """Its text says why."""


def rename(file: CaseFile, fixture: str, new_name: str) -> list[Edit]:
    try:
        name = paths.canonical(new_name)
    except paths.UnsafePathError as error:
        raise CannotRenameError(f"{quoted(new_name)} {error}.") from None
    if not name.isprintable():
        raise CannotRenameError("The name holds a character that cannot be seen.")
    if name != fixture and name in file.case.fixtures:
        raise CannotRenameError(f"There is already a fixture {quoted(name)}.")
    root = file.document.root
    key = render.word(spelling.fixture_key(name), flow=isinstance(root, Mapping) and root.flow)
    edits = [Edit(file.parsed.fixture_keys[fixture].span, key)]
    for _, group in groupby(mentions(file, fixture), lambda mention: mention.site):
        edits += _edits_in_scalar(file.text, list(group), name)
    renamed = file.with_text(apply_edits(file.text, edits))
    if len(renamed.own_errors) > len(file.own_errors):
        raise CannotRenameError(renamed.own_errors[0].message)
    return edits


def _edits_in_scalar(text: str, found: list[Mention], name: str) -> list[Edit]:
    node, _, in_flow = found[0].site
    spelt = [_spelling_for(mention, name) for mention in found]
    if node.is_block or (re.fullmatch(r"[\w.][\w./-]*", name) and name != "null"):
        return [Edit(mention.span, new) for mention, new in zip(found, spelt, strict=True)]
    value = apply_edits(node.value, map(Edit, (mention.within for mention in found), spelt))
    return [Edit(Span(body_start(text, node), node.end), render.word(value, flow=in_flow))]


def _spelling_for(mention: Mention, name: str) -> str:
    value, (start, end) = mention.site.node.value, mention.within
    before = value[:start]
    # An argument with other words around the name is a script, as after `sh -c`.
    is_script = mention.site.role is Role.WORD and re.search(r"[ <>|;&]", before + value[end:])
    if not (is_script or mention.site.role in (Role.SHELL_LINE, Role.COMMAND)):
        return name
    if before.count("'") % 2:
        return name.replace("'", "'\"'\"'")
    if before.count('"') % 2:
        return re.sub(r'["$`]', r"\\\g<0>", name)
    home = HOME_PREFIX * name.startswith(HOME_PREFIX)  # In quotes, a shell would not expand it.
    rest = name.removeprefix(home)
    return name if re.fullmatch(r"[\w./-]+", rest) else home + shlex.quote(rest)
