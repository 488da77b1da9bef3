import json
from collections.abc import Iterable
from typing import Any

Node = dict[str, Any]


def top_nodes(scripts: Iterable[str]) -> list[Node]:
    """The top-level nodes, and those of any `@graph`. A broken script is passed over."""
    nodes: list[Node] = []
    for script in scripts:
        try:
            found = nodes_in(json.loads(script, strict=False))
        except (ValueError, RecursionError):
            continue
        nodes += [inner for node in found for inner in nodes_in(node.get("@graph", node))]
    return nodes


def nodes_in(value: Any) -> list[Node]:
    """JSON-LD allows one value in place of a list."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict)]


def types_of(node: Node) -> set[str]:
    stated = node.get("@type", [])
    names = stated if isinstance(stated, list) else [stated]
    return {str(name).rpartition("/")[2] for name in names}
