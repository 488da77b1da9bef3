"""The API's own routes, which take a token, and its description, which takes a login."""

from collections.abc import Iterator
from typing import Any, cast

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe

from picks.api.endpoints import api
from picks.desk.access import for_editors

PREFIX = "/api/v1"


@require_safe
@for_editors
def description(request: HttpRequest) -> HttpResponse:
    return JsonResponse(api.get_openapi_schema(path_prefix=PREFIX))


@require_safe
@for_editors
def reference(request: HttpRequest) -> HttpResponse:
    schema = api.get_openapi_schema(path_prefix=PREFIX)
    operations = [
        {
            "method": method.upper(),
            "path": route,
            "takes": _content(operation.get("requestBody", {})),
            "gives": _content(operation["responses"].get(200, {})),
            **operation,
        }
        for route, methods in schema["paths"].items()
        for method, operation in methods.items()
    ]
    shapes = schema["components"]["schemas"].items()
    objects = {name: list(_fields(shape)) for name, shape in shapes if "properties" in shape}
    choices = {name: shape["enum"] for name, shape in shapes if "enum" in shape}
    context = {"operations": operations, "objects": objects, "choices": choices}
    return render(request, "picks/api.html", context)


def _content(part: dict[str, Any]) -> str:
    return _type(part["content"]["application/json"]["schema"]) if "content" in part else ""


def _fields(shape: dict[str, Any]) -> Iterator[tuple[str, str, bool, str]]:
    for name, field in shape["properties"].items():
        yield name, _type(field), name in shape.get("required", ()), field.get("description", "")


def _type(shape: dict[str, Any]) -> str:
    if "$ref" in shape:
        return shape["$ref"].rpartition("/")[2]
    if options := shape.get("anyOf") or shape.get("allOf"):
        return " or ".join(map(_type, options))
    if "items" in shape:
        return f"list of {_type(shape['items'])}"
    return shape.get("format") or shape.get("type", "anything")


routes, *names = api.urls
for route in routes:
    login_not_required(cast(URLPattern, route).callback)

urlpatterns = [
    path("", reference, name="api-reference"),
    path("openapi.json", description, name="openapi"),
    path("v1/", (routes, *names)),  # type: ignore[arg-type]
]
