"""Nodes and pods of a realistic size. One node in ten has eight GPUs."""

from concurrent.futures import ThreadPoolExecutor

from . import shorthand
from .cluster import Cluster, Json


def fill(cluster: Cluster, nodes: int, pods_per_node: int) -> None:
    def add(index: int) -> None:
        cluster.add_node(node(index))
        for slot in range(pods_per_node):
            cluster.send("POST", "/api/v1/namespaces/default/pods", pod(index, slot))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(nodes)))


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
