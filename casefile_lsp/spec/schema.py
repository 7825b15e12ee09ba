"""The JSON Schema, made from the table of keys."""

from typing import Any

from casefile_lsp.spec import keys
from casefile_lsp.spec.keys import Shape

Schema = dict[str, Any]

# A validator sees `010`, `no` and an empty value retyped; to us they are all text.
_TEXT: Schema = {"type": ["string", "number", "boolean", "null"]}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _list(items: Schema) -> Schema:
    return {"type": ["array", "null"], "items": items}


def _mapping(values: Schema) -> Schema:
    return {"type": ["object", "null"], "additionalProperties": values}


_COMMAND: Schema = {"anyOf": [{"type": ["string", "boolean"]}, {"type": "array", "items": _TEXT}]}
_EXPECTATION: Schema = {"anyOf": [_TEXT, _ref("like")]}
_SHAPES: dict[Shape, Schema] = {
    Shape.TEXT: _TEXT,
    Shape.WORDS: _list(_TEXT),
    Shape.COMMAND: _COMMAND,
    Shape.ENV: _mapping(_TEXT),
    Shape.SECONDS: {"type": "number", "exclusiveMinimum": 0},
    Shape.STATUS: {"type": "integer", "minimum": 0, "maximum": 255},
    Shape.EXPECTATION: _EXPECTATION,
    Shape.PATTERN: _TEXT,
    Shape.FILES: _mapping(_EXPECTATION),
    Shape.CALLS: _list({"anyOf": [_COMMAND, _ref("call")]}),
    Shape.CALL_LINE: {"anyOf": [_COMMAND, _ref("like")]},
    Shape.STEPS: _list(_ref("step")),
    Shape.REASON: {"type": ["string", "number", "boolean"]},
    Shape.FLAG: {"type": "boolean"},
    Shape.PROGRAMS: _list(_TEXT),
    Shape.REPLACEMENTS: _mapping(_TEXT),
    Shape.FUNCTION: {"type": "string", "pattern": "^[^:]+:[^:]+$"},
    Shape.MODULE: {"type": "string"},
}


def _object(scope: keys.Scope) -> Schema:
    properties = {
        name: {"description": key.doc, **_SHAPES[key.shape]} for name, key in scope.keys.items()
    }
    return {"type": "object", "properties": properties, "additionalProperties": False}


def json_schema(*, for_config: bool = False) -> Schema:
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    if for_config:
        return {**header, "title": "casefile.yaml", **_object(keys.CONFIG)}
    return {
        **header,
        "title": "casefile",
        **_object(keys.CASE),
        "additionalProperties": {"description": "A fixture: the file's content.", **_TEXT},
        "$defs": {
            "step": _object(keys.STEP),
            "call": {**_object(keys.CALL), "required": ["run"]},
            "like": _object(keys.LIKE),
        },
    }
