"""Coverage-guided fuzzing, with atheris.

Usage: python -m tests.fuzz.targets parser|patterns|accept [CORPUS] [-max_total_time=60]
"""

import re
import sys
from binascii import b2a_base64

import atheris

with atheris.instrument_imports(include=["casefile_lsp"]):
    from casefile_lsp.compare.contents import Reading, difference, mended
    from casefile_lsp.compare.presentation import render
    from casefile_lsp.core.accept import CannotAcceptError, accept
    from casefile_lsp.core.repair import fixed
    from casefile_lsp.model import CallMade, Like
    from casefile_lsp.spec.config_reader import parse_config
    from casefile_lsp.spec.nodes import Scalar, walk
    from casefile_lsp.spec.source_map import SourceMap
    from tests.server.test_robustness import every_feature
    from tests.support.pretend import judged, loaded


def parser(data):
    """Also the source map, the fixes and the editor's features."""
    text = data.decode(errors="ignore")
    every_feature(text, {len(text) // 3, len(text) // 2, len(text)})
    parse_config(text, "/p")
    fixed(text, lambda text: loaded(text).problems)
    document = loaded(text).document
    for node in walk(document.root) if document.root else ():
        if isinstance(node, Scalar) and node.tag is None and not node.origin:
            source = SourceMap(text, node)
            for found in re.finditer("[a-z]", node.value):
                assert text[slice(*source.source_span(*found.span()))].startswith((found[0], "\\"))


def patterns(data):
    pattern, _, actual = data.partition(b"\xff")
    reading = Reading(b"/w/c", len(data) % 2 == 0, len(data) % 3 == 0)
    like = Like(pattern)
    if loaded(f"stdout: {{like: !!binary '{b2a_base64(pattern, newline=False).decode()}'}}").errors:
        return
    if diff := difference(like, actual, reading):
        assert render(diff).replace("\n", "").isprintable()
        assert difference(mended(like, diff, diff.hunks, reading), actual, reading) is None


def accepting(data):
    source, _, output = data.partition(b"\xff")
    text = source.decode(errors="ignore")
    file = loaded(text)
    if file.errors or file.case.skip or file.case.xfail:
        return
    calls = (CallMade(("vcs", "x y"), None),) if any(step.calls for step in file.case.steps) else ()
    result = judged(
        text, output, output[::2], len(output) % 2, files={"out.txt": output}, calls=calls
    )
    if result and result.status == "failed":
        try:
            new = accept(result).file
        except CannotAcceptError as refusal:
            print(f"refused: {text!r} {output!r} {refusal}")
            return
        assert new.case.fixtures == file.case.fixtures
        assert [step[:4] for step in new.case.steps] == [step[:4] for step in file.case.steps]


if __name__ == "__main__":
    target = {"parser": parser, "patterns": patterns, "accept": accepting}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
