"""Puts a cluster back to the objects that it had."""

from contextlib import suppress
from dataclasses import dataclass, field

from .cluster import METADATA_ONLY, ApiError, Cluster, Json, LabError, comes_true

# v2 came with Kubernetes 1.30.
DISCOVERY = ",".join(
    f"application/json;g=apidiscovery.k8s.io;v={v};as=APIGroupDiscoveryList" for v in ("v2", "v2beta1")
)
# Admission can refuse the other deletions, and a namespace that is being deleted lets no controller refill it.
FIRST = (
    "validatingwebhookconfigurations",
    "mutatingwebhookconfigurations",
    "validatingadmissionpolicybindings",
    "namespaces",
)
# The control plane writes these all the time, so only those of new namespaces are deleted.
CHATTER = ("events", "leases")


@dataclass(frozen=True)
class Resource:
    root: str
    plural: str


@dataclass(frozen=True)
class Item:
    resource: Resource
    namespace: str
    name: str
    metadata: Json = field(compare=False)

    @property
    def path(self) -> str:
        scope = f"/namespaces/{self.namespace}" if self.namespace else ""
        return f"{self.resource.root}{scope}/{self.resource.plural}/{self.name}"


class Sweeper:
    """Does the namespace controller's work itself, which would take over five seconds for each namespace."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._resources = self._discover()
        self._found = set(self._everything())
        self._namespaces = {"", *(item.name for item in self._found if item.resource.plural == "namespaces")}

    def sweep(self) -> None:
        if not comes_true(self._delete_new, 60):
            raise LabError(f"cannot delete {', '.join(item.path for item in self._new())}")

    def _discover(self) -> list[Resource]:
        resources = []
        for prefix in ("/api", "/apis"):
            for group in self._cluster.items(prefix, DISCOVERY):
                version = group["versions"][0]
                root = "/".join(filter(None, [prefix, group["metadata"].get("name"), version["version"]]))
                deletable = (r for r in version.get("resources", []) if {"list", "delete"} <= set(r["verbs"]))
                resources += [Resource(root, resource["resource"]) for resource in deletable]
        return sorted(resources, key=lambda r: FIRST.index(r.plural) if r.plural in FIRST else len(FIRST))

    def _list(self, resource: Resource) -> list[Item]:
        found = (item["metadata"] for item in self._cluster.items(f"{resource.root}/{resource.plural}", METADATA_ONLY))
        return [Item(resource, metadata.get("namespace", ""), metadata["name"], metadata) for metadata in found]

    def _everything(self) -> list[Item]:
        items = []
        for resource in self._resources:
            with suppress(ApiError):  # A case may have deleted the resource's CRD.
                items += self._list(resource)
        return items

    def _new(self) -> list[Item]:
        new = (item for item in self._everything() if item not in self._found)
        return [item for item in new if item.resource.plural not in CHATTER or item.namespace not in self._namespaces]

    def _delete_new(self) -> bool:
        """One round of deletions. Returns whether the cluster is clean."""
        new = self._new()
        if all(item.resource.plural == "namespaces" and "deletionTimestamp" in item.metadata for item in new):
            for namespace in new:
                with suppress(ApiError):  # The controller was quicker.
                    emptied = {"metadata": {"name": namespace.name}, "spec": {"finalizers": []}}
                    self._cluster.send("PUT", f"{namespace.path}/finalize", emptied)
            return not any(self._cluster.has(namespace.path) for namespace in new)
        for item in new:
            with suppress(ApiError):  # It went with its owner, or the next round tries again.
                self._delete(item)
        return False

    def _delete(self, item: Item) -> None:
        if item.resource.plural == "customresourcedefinitions":
            if "deletionTimestamp" in item.metadata:
                self._release_instances(item)
        elif item.metadata.get("finalizers"):
            self._cluster.send("PATCH", item.path, {"metadata": {"finalizers": None}})
        self._cluster.send("DELETE", item.path, {"gracePeriodSeconds": 0, "propagationPolicy": "Background"})

    def _release_instances(self, crd: Item) -> None:
        """A CRD stays while a dead conversion webhook or a finalizer holds its objects."""
        self._cluster.send("PATCH", crd.path, {"spec": {"conversion": {"strategy": "None", "webhook": None}}})
        spec = self._cluster.get(crd.path)["spec"]
        for version in [version["name"] for version in spec["versions"] if version["served"]][:1]:
            for instance in self._list(Resource(f"/apis/{spec['group']}/{version}", spec["names"]["plural"])):
                self._delete(instance)
