"""Nodes and pods of a realistic size. One node in ten has eight GPUs."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import shorthand
from .cluster import Cluster, Json


def fill(cluster: Cluster, nodes: int, pods_per_node: int) -> None:
    def add(index: int) -> None:
        cluster.add_node(node(index))
        for slot in range(pods_per_node):
            cluster.send("POST", "/api/v1/namespaces/default/pods", pod(index, slot))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(nodes)))


def write_snapshot(file: Path, base: Path, nodes: int, pods_per_node: int) -> Path:
    """The snapshot `base` with generated nodes and pods. Each ten pods are the replicas of a workload of their own."""
    snapshot = json.loads(gzip.decompress(base.read_bytes()))
    for index in range(nodes):
        snapshot["objects"].append(node(index))
        del snapshot["objects"][-1]["status"]["images"]
        snapshot["pods"] += [replica(index, slot) for slot in range(pods_per_node)]
    file.write_bytes(gzip.compress(json.dumps(snapshot).encode()))
    return file


def replica(index: int, slot: int) -> Json:
    """What a snapshot keeps of a pod."""
    made, workload = pod(index, slot), f"app-{slot}-{index // 10}"
    labels = {"app": workload, "pod-template-hash": "5d78c9869d"}
    owner = {"kind": "ReplicaSet", "name": f"{workload}-5d78c9869d", "controller": True}
    made["metadata"] |= {"namespace": f"team-{index // 10}", "labels": labels, "ownerReferences": [owner]}
    made["spec"]["containers"] = [{"resources": made["spec"]["containers"][0]["resources"]}]
    return made


def node(index: int) -> Json:
    labels = {"topology.kubernetes.io/zone": f"zone-{index % 3}"}
    room = {"cpu": "64", "memory": "256Gi", "ephemeral-storage": "500Gi"}
    if index % 10 == 0:
        labels["nvidia.com/gpu.present"], room["nvidia.com/gpu"] = "true", "8"
    made = shorthand.node({"name": f"node-{index}", "labels": labels, "allocatable": room})
    images = (f"registry.example/team/app-{slot}" for slot in range(30))
    made["status"]["images"] = [{"names": [f"{i}@sha256:{index:064x}", f"{i}:1"], "sizeBytes": 10**8} for i in images]
    return made


def pod(index: int, slot: int) -> Json:
    container = {
        "name": "main",
        "image": f"registry.example/team/app-{slot}:1",
        "resources": {"requests": {"cpu": "500m", "memory": "2Gi"}},
        "env": [{"name": f"SETTING_{number}", "value": f"value-of-setting-{number}"} for number in range(10)],
        "ports": [{"containerPort": 8080}],
    }
    return {
        "metadata": {"name": f"app-{slot}-{index}", "labels": {"app": f"app-{slot}"}},
        "spec": {"nodeName": f"node-{index}", "containers": [container]},
    }
