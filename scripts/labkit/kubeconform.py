"""kubeconform with local schemas, made from the lab's own, so that it downloads nothing."""

import json
from pathlib import Path
from typing import Any

from .cluster import Cluster, Json
from .measure import Command

# The OpenAPI document calls these strings, and manifests also write numbers.
STRING_OR_NUMBER = ("Quantity", "IntOrString")


def command(cluster: Cluster, folder: Path) -> Command:
    """Like the published standalone-strict schemas: one file for each kind, with every reference resolved."""
    folder.mkdir()
    definitions = cluster.get("/openapi/v2")["definitions"]
    for name, definition in definitions.items():
        if name.startswith("io.k8s.api."):
            for kind in definition.get("x-kubernetes-group-version-kind", []):
                parts = [kind["kind"].lower(), kind["group"].split(".")[0], kind["version"]]
                file = folder / f"{'-'.join(filter(None, parts))}.json"
                file.write_text(json.dumps(standalone(definition, definitions)))
    location = f"{folder}/{{{{.ResourceKind}}}}{{{{.KindSuffix}}}}.json"
    return ["kubeconform", "-strict", "-schema-location", location]


def standalone(schema: Json, definitions: Json) -> Json:
    if name := schema.get("$ref", "").rpartition("/")[2]:
        if name.endswith(STRING_OR_NUMBER):
            return {"type": ["string", "number", "null"]}
        return standalone(definitions[name], definitions)
    resolved: dict[str, Any] = dict(schema)
    if "type" in schema:
        resolved["type"] = [schema["type"], "null"]
    for keyword in ("items", "additionalProperties"):
        if keyword in schema:
            resolved[keyword] = standalone(schema[keyword], definitions)
    if "properties" in schema:
        resolved["properties"] = {key: standalone(field, definitions) for key, field in schema["properties"].items()}
        resolved["additionalProperties"] = False
    return resolved
