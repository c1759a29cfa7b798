"""The API's OpenAPI schema, in the shape in which its page lists it."""

from typing import Any, NamedTuple

from django import template
from ninja import NinjaAPI

register = template.Library()

Schema = dict[str, Any]


class Field(NamedTuple):
    name: str
    type: str
    is_required: bool
    description: str


@register.simple_tag
def calls_of(api: NinjaAPI) -> list[dict[str, object]]:
    schema = api.get_openapi_schema()
    named = schema["components"]["schemas"]
    return [
        {
            "verb": verb.upper(),
            "path": path,
            "description": call.get("description", ""),
            "query": [
                _field(each["name"], each["schema"], each["required"], named)
                for each in call["parameters"]
                if each["in"] == "query"
            ],
            "body": _fields(call["requestBody"], named) if "requestBody" in call else [],
            "reply": _fields(call["responses"][200], named),
        }
        for path, calls in sorted(schema["paths"].items())
        for verb, call in calls.items()
    ]


def _fields(message: Schema, named: Schema) -> list[Field]:
    schema = _resolved(message["content"]["application/json"]["schema"], named)
    return [
        _field(name, each, name in schema.get("required", []), named)
        for name, each in schema["properties"].items()
    ]


def _field(name: str, schema: Schema, is_required: bool, named: Schema) -> Field:
    return Field(name, _type(schema, named), is_required, schema.get("description", ""))


def _type(schema: Schema, named: Schema) -> str:
    """Such as `[string | {id: integer}]`."""
    match _resolved(schema, named):
        case {"anyOf": choices}:
            return " | ".join(_type(choice, named) for choice in choices)
        case {"enum": values}:
            return " | ".join(f'"{value}"' for value in values)
        case {"items": item}:
            return f"[{_type(item, named)}]"
        case {"prefixItems": items}:
            return f"[{', '.join(_type(item, named) for item in items)}]"
        case {"properties": fields}:
            pairs = (f"{name}: {_type(field, named)}" for name, field in fields.items())
            return f"{{{', '.join(pairs)}}}"
        case plain:
            return str(plain.get("format") or plain["type"])


def _resolved(schema: Schema, named: Schema) -> Schema:
    return named[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
