"""The short forms in which cases write objects and nodes."""

from datetime import UTC, datetime

from .cluster import Json

IMAGE = "lab.invalid/busybox:1"
ANY_SPEC = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


def expand(item: Json) -> Json:
    if "crd" in item:
        return crd(item)
    return workload(item) if "app" in item else item


def crd(item: Json) -> Json:
    kind, group = item["crd"].split(".", 1)
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": item.get("spec", ANY_SPEC)}}}
    versions = [
        {"name": name, "served": True, "storage": index == 0, "schema": schema}
        for index, name in enumerate(item.get("versions", ["v1"]))
    ]
    names = {"kind": kind, "plural": plural}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {"group": group, "scope": "Namespaced", "names": names, "versions": versions},
    }


def workload(item: Json) -> Json:
    name, kind = item["app"], item.get("kind", "Deployment")
    container = {"name": "main", "image": IMAGE, **item.get("container", {})}
    pod = {"terminationGracePeriodSeconds": 0, "containers": [container], **item.get("pod", {})}
    spec: Json = {"template": {"metadata": {"labels": {"app": name}}, "spec": pod}}
    if kind == "Job":
        pod.setdefault("restartPolicy", "Never")
        pod["containers"][0].setdefault("command", ["true"])
    else:
        spec["selector"] = {"matchLabels": {"app": name}}
    return {
        "apiVersion": "batch/v1" if kind == "Job" else "apps/v1",
        "kind": kind,
        "metadata": {"name": name, **item.get("metadata", {})},
        "spec": {**spec, **item.get("spec", {})},
    }


def node(item: Json) -> Json:
    """A Node with no kubelet, on which the real scheduler places pods."""
    platform = {"kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"}
    labels = {"kubernetes.io/hostname": item["name"], **platform, **item.get("labels", {})}
    pressures = dict.fromkeys(("MemoryPressure", "DiskPressure", "PIDPressure"), "False")
    conditions = {"Ready": "True", **pressures, **item.get("conditions", {})}
    room = {"cpu": "16", "memory": "64Gi", "pods": "110", "ephemeral-storage": "100Gi", **item.get("allocatable", {})}
    times = dict.fromkeys(("lastHeartbeatTime", "lastTransitionTime"), f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")
    taints = item.get("taints", []) + lifecycle_taints(conditions["Ready"])
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": item["name"], "labels": labels},
        "spec": {"taints": taints, "unschedulable": item.get("unschedulable", False)},
        "status": {
            "allocatable": room,
            "capacity": {**room, **item.get("capacity", {})},
            "conditions": [{"type": name, "status": status, **times} for name, status in conditions.items()],
            "nodeInfo": {
                "operatingSystem": labels["kubernetes.io/os"],
                "architecture": labels["kubernetes.io/arch"],
                "kubeletVersion": "v1.34.3",
                "osImage": "Ubuntu 22.04.4 LTS",
                "kernelVersion": "6.8.0-45-generic",
                "containerRuntimeVersion": "containerd://1.7.20",
                **item.get("info", {}),
            },
        },
    }


def lifecycle_taints(ready: str) -> list[Json]:
    """What the node lifecycle controller would add. The lab runs without it."""
    if ready == "True":
        return []
    key = "node.kubernetes.io/not-ready" if ready == "False" else "node.kubernetes.io/unreachable"
    return [{"key": key, "effect": effect} for effect in ("NoSchedule", "NoExecute")]
