"""Rewords the YAML parsers' complaints for people, and finds the place to blame."""

import re

from casefile_lsp.display import quoted, visible
from casefile_lsp.problems import Code, Fix, Problem, replacement
from casefile_lsp.spec.render import double_quoted
from casefile_lsp.text import Edit, Span, line_end, line_start

# As pasted from a web page or a document, where indentation or a key's space belongs.
_ODD_SPACE = "(?m)^(?:[\\w./-]+:| *-?)([\xa0\u2000-\u200a\u202f\u3000]+)"


def reword(text: str, context: str, problem: str, context_at: int, problem_at: int) -> Problem:
    """`context` and `problem` are the parser's words for what it read and what it met."""
    here = text[problem_at : problem_at + 1]
    indentation = text[line_start(text, problem_at) : problem_at]
    if (here == "\t" or "tab character" in problem) and not indentation.strip():
        return _tab(text, problem_at)
    if text.startswith("```", problem_at):
        message = "This is a Markdown fence, not YAML. Remove the line."
        return _problem(message, _rest_of_line(text, problem_at))
    line_above = line_start(text, max(line_start(text, min(context_at, problem_at)) - 1, 0))
    if odd := re.compile(_ODD_SPACE).search(text, line_above, line_end(text, problem_at)):
        span = Span(*odd.span(1))
        return _problem(
            f"YAML does not take {quoted(odd[1][0])} for a space. Type an ordinary one.",
            span,
            replacement("Use ordinary spaces", span, " " * len(odd[1])),
        )
    if "quoted scalar" not in context and (braces := _unquoted_braces(text, problem_at)):
        return braces
    if "escape" in problem or "hexdecimal" in problem:
        start = max(text.rfind("\\", 0, problem_at + 1), 0)
        return _problem(
            f"{quoted(text[start : start + 2])} is not a valid escape in double quotes. "
            "Write `\\\\` for a backslash, or use single quotes.",
            Span(start, start + 2),
            replacement("Double the backslash", Span(start, start + 1), "\\\\"),
        )
    if "quoted scalar" in context:
        return unclosed_quote(text, context_at)
    if "alias" in context or "anchor" in context:
        return needs_quotes(text, context_at)
    if "cannot start any token" in problem:
        return needs_quotes(text, problem_at)
    if "flow" in context and "node" not in context:
        closer = "]" if "sequence" in context else "}"
        return _problem(
            f"This bracket is not closed where YAML expects. End it with `{closer}`, put commas "
            "between items, and quote any item that holds brackets, quotes or `: `.",
            _rest_of_line(text, context_at),
        )
    if "simple key" in context:
        return _stray_line(text, context_at)
    if "mapping values are not allowed" in problem:
        return _second_colon(text, problem_at)
    if "block scalar" in context:
        return _problem(
            "A block's text starts on the line after `|` or `>`, and is indented evenly. "
            "For a value that starts with one of those characters, use quotes.",
            _rest_of_line(text, context_at),
        )
    if "block" in context and not indentation.strip():
        return _problem(
            "This line's indentation fits nothing above it. Line it up with the other keys or "
            "items; a block's lines must be indented at least as far as its first.",
            _rest_of_line(text, problem_at),
        )
    if "block" in context and "node" not in context:
        return _problem(
            "Text follows the end of a value. Put the whole value in quotes or in a `|` block.",
            _rest_of_line(text, problem_at),
        )
    if "node content" in problem:
        return _problem(
            "A value is missing here. Close any open `[` or `{`, and quote text that starts "
            "with punctuation.",
            _rest_of_line(text, problem_at),
        )
    return _problem(
        f"This is not valid YAML ({visible(problem)}). If it is text, put it in quotes.",
        _rest_of_line(text, problem_at),
    )


def unclosed_quote(text: str, at: int) -> Problem:
    span = _rest_of_line(text, at)
    quote = "'" if text[at : at + 1] == "'" else '"'
    return _problem(
        f"This quote is never closed. End the text with `{quote}`; if it goes on over several "
        "lines, indent them.",
        span,
        replacement("Close the quote at the end of the line", Span(span.end, span.end), quote),
    )


def needs_quotes(text: str, at: int) -> Problem:
    """For a value that starts with a character which means something to YAML."""
    before = text[line_start(text, at) : at].rstrip()
    rest = text[at : line_end(text, at)]
    stop = r"\s+#|[,\]}]|:\s" if before.endswith(("[", "{", ",")) else r"\s+#"
    value = re.split(stop if before else r":(?:\s|$)", rest, maxsplit=1)[0].rstrip()
    span = Span(at, at + len(value))
    is_alias = re.fullmatch(r"\*[\w-]+", value) is not None
    cause = "names no anchor above it" if is_alias else f"starts with {quoted(value[:1])}"
    return _problem(
        f"{quoted(value)} {cause}, so YAML does not read it as text. "
        f"Write {quoted(double_quoted(value))}.",
        span,
        replacement("Put it in quotes", span, double_quoted(value), certain=not is_alias),
    )


def _unquoted_braces(text: str, at: int) -> Problem | None:
    """For a wildcard or `{{root}}` that YAML has taken for a mapping."""
    start = line_start(text, at)
    opening = text.find("{{", start, at + 2)
    before = text[start:opening]
    if opening < 0 or re.search("[\"']", before):
        return None
    if re.fullmatch(r"[ -]*(?:[^\s\[{][^\[{]*: +)?", before):
        return needs_quotes(text, opening)
    message = "Inside `{...}` or `[...]`, text that holds `{{` needs quotes."
    return _problem(message, Span(opening, opening + 2))


def _tab(text: str, at: int) -> Problem:
    start = line_start(text, at)
    line = text[start : line_end(text, at)]
    indentation = line[: len(line) - len(line.lstrip(" \t"))]
    span = Span(start, start + len(indentation))
    return _problem(
        "YAML does not allow a tab as indentation. Indent with spaces.",
        span,
        replacement("Indent with spaces", span, indentation.replace("\t", "  "), certain=True),
    )


def _stray_line(text: str, at: int) -> Problem:
    span = _rest_of_line(text, at)
    if tight := re.match(r"[\w./~-]+:(?=\S)", text[span.start : span.end]):
        after_colon = at + tight.end()
        return _problem(
            "A key's colon needs a space after it. If the line belongs to the block above, "
            "indent it.",
            span,
            Fix("Add a space after the colon", (Edit(Span(after_colon, after_colon), " "),)),
        )
    return _problem(
        "This line is not a `key: value` pair. If it belongs to the block above, indent it.",
        span,
        replacement("Indent the line", Span(at, at), "  "),
    )


def _second_colon(text: str, at: int) -> Problem:
    start = line_start(text, at)
    key = re.match(r"[ -]*[^\s:][^:]*:\s+", text[start:at])
    if key is None:
        return _problem(
            "YAML reads this line as more of the value above it. Line its key up with the other "
            "keys and check the line above for a missing `: `, or make the value a `|` block.",
            _rest_of_line(text, at - len(text[start:at].lstrip())),
        )
    value = re.split(r"\s+#", text[start + key.end() : line_end(text, at)])[0].rstrip()
    span = Span(start + key.end(), start + key.end() + len(value))
    return _problem(
        f"A value that holds `: ` needs quotes. Write {quoted(double_quoted(value))}.",
        span,
        replacement("Put it in quotes", span, double_quoted(value), certain=True),
    )


def _rest_of_line(text: str, at: int) -> Span:
    at = max(0, min(at, len(text.rstrip()) - 1))
    return Span(at, line_end(text, at))


def _problem(message: str, span: Span, *fixes: Fix) -> Problem:
    return Problem(Code.YAML_SYNTAX, message, span, fixes)
