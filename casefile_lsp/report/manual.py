"""The guide and the explanations, made from the tables of keys and codes."""

from importlib.resources import files

from casefile_lsp.problems import Code
from casefile_lsp.spec import keys


def guide() -> str:
    parts = {
        "case": _key_list(keys.CASE),
        "step": ", ".join(f"`{name}`" for name in keys.STEP.keys),
        "call": _key_list(keys.CALL),
        "wildcards": "\n".join(f"- `{name}`: {doc}" for name, doc in keys.WILDCARDS.items()),
        "config": _key_list(keys.CONFIG),
    }
    text = files(__package__).joinpath("guide.md").read_text(encoding="utf-8")
    for name, part in parts.items():
        text = text.replace(f"{{{name}}}", part)
    return text


def explanation(code: Code) -> str:
    return f"{code} ({code.severity}): {code.explanation}"


def _key_list(scope: keys.Scope) -> str:
    return "\n".join(
        f"- `{key.name}` ({key.shape.value}): {key.doc}" for key in scope.keys.values()
    )
