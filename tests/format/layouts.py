"""Strategies for the ways that people write YAML."""

import json

from hypothesis import strategies as st

PIECES = [
    *"ab ab:#-'\"\\\t{}[],|>&*!%@`?é🐍\x1b\x0c\x85\u2028\ufeff\r\x00\x7f",
    *["\n"] * 6,
    *[": ", " #", "---", "...", "  ", "{{*}}", "{{...}}", "{{cwd}}", "{{/", "/}}", "\\x1b", "null"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
outputs = st.one_of(
    texts.map(str.encode), texts.map(lambda t: (t * 5).encode()), st.binary(max_size=90)
)
GAPS = ["", "", "\n", "\n\n", "# c{}\n", "   # c{}\n", "\n      # c{}\n\n", "  \n", "         \n"]
OLD_VALUES = [
    "",
    " old",
    " old # c{}",
    " 'it''s\n{0}  old'",
    ' "old\\n\\\n{0}  \\ x"   # c{}',
    " # c{}\n{0}  old # c{}",
    " |\n{0}  old",
    " |- # c{}\n{0}     old\n\n{0}     # text",
    " |+\n{0}  old\n",
    " >\n{0}  a\n{0}  b",
    " |2\n{0}    old",
    " &a{} old",
    " !!binary b2xk",
    " {{like: 'old{{{{*}}}}'}}",
    "\n{0}  like: | # c{}\n{0}    {{{{...}}}}\n{0}    old {{{{*}}}}",
]


@st.composite
def cases(draw):
    """A case whose expectations are all written as `old`. Each comment is `# c` and a number."""
    numbers = iter(range(1000))

    def fill(template, margin=""):
        template = template.replace("{0}", margin)
        return template.format(*(next(numbers) for _ in range(template.count("{}"))))

    def gap(after):
        # An indented comment or a line of spaces would be part of a block above it.
        is_block = "|" in after or ">" in after
        return fill(draw(st.sampled_from(GAPS[:5] if is_block else GAPS)))

    def mapping(margin, keys):
        text = ""
        for key in draw(st.permutations(keys)):
            if key == "after":
                inner = margin + " " * draw(st.sampled_from([1, 2, 4]))
                entry = f"{margin}after:\n{mapping(inner, ['out.txt'])}"
            elif key == "then":
                dash = draw(st.sampled_from(["", "  "]))
                step = mapping(dash + "  ", ["args", *draw(optional(["stdout", "after"]))])
                entry = f"then:\n{dash}- {step.lstrip(' ')}"
            else:
                fixed = {"args": " [x]", "exit_code": " 7 # c{}", "in.txt": " |+\n{0}  input\n"}
                value = fixed.get(key) or draw(st.sampled_from(OLD_VALUES))
                entry = f"{margin}{key}:{fill(value, margin)}\n"
            text += entry + gap(entry)
        return text

    keys = ["args", *draw(optional(["stdout", "stderr", "exit_code", "after", "then", "in.txt"]))]
    style = draw(st.sampled_from(["block"] * 6 + ["indented", "json", "alias"]))
    if style == "json":
        values = {"args": ["x"], "exit_code": 7, "after": {}, "then": [{"stdout": "old"}]}
        text = json.dumps(
            {key: values.get(key, "old") for key in keys}, indent=draw(st.sampled_from([None, 2]))
        )
    elif style == "alias":
        text = "stdout: &s | # c0\n  old\nstdin: *s # c1\nafter: &f\n  out.txt: *s\nthen:\n  - after: *f\n"
    elif style == "indented":
        text = mapping("  ", [key for key in keys if key != "then"])
    else:
        text = (
            draw(st.sampled_from(["", "---\n"]))
            + mapping("", keys)
            + draw(st.sampled_from(["", "...\n"]))
        )
    return saved(draw, text)


def optional(keys):
    return st.lists(st.sampled_from(keys), unique=True)


def saved(draw, text):
    if draw(st.booleans()) and not text.endswith("\n\n"):
        text = text.removesuffix("\n")
    if draw(st.booleans()):
        text = text.replace("\n", "\r\n")
    return draw(st.sampled_from(["", "", "\ufeff"])) + text
