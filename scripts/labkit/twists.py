"""One twist for each hard rule of the scheduler, which brings a scenario near that rule's limit."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from random import Random

from . import shorthand
from .cluster import Json
from .scenario import HOST, REQUIRED, SCENARIO_LABEL, ZONE, Scenario, cpu

DRA = "resource.k8s.io/v1"


@dataclass
class Twist:
    scenario: Scenario
    dice: Random
    leans_to_fail: bool

    @property
    def app(self) -> Json:
        return self.scenario.apps[0]

    @property
    def pod(self) -> Json:
        pod: Json = self.app["pod"]
        return pod

    def most_nodes(self) -> list[Json]:
        """All of them, or all but one."""
        nodes = self.scenario.nodes
        return self.dice.sample(nodes, len(nodes) - (not self.leans_to_fail))

    def near(self, limit: int, step: int = 1) -> int:
        """Just over the limit, or at most the limit."""
        return limit + self.dice.randint(1, step) if self.leans_to_fail else limit - self.dice.randrange(step)

    def node_sized(self) -> int:
        """Millicores for a single replica."""
        self.app["spec"]["replicas"] = 1
        return self.near(3950, 600)

    def term(self, app: str, topology: str) -> Json:
        return {"topologyKey": topology, "labelSelector": {"matchLabels": {"app": app}}}

    def require(self, kind: str, rule: Json | list[Json]) -> None:
        self.pod.setdefault("affinity", {})[kind] = {REQUIRED: rule}

    def add_init(self, container: Json) -> None:
        listed = self.pod.setdefault("initContainers", [])
        listed.append({"name": f"init{len(listed)}", "image": shorthand.IMAGE, **container})

    def use_runtime_class(self, suffix: str, body: Json) -> None:
        self.pod["runtimeClassName"] = self.scenario.add(
            "node.k8s.io/v1", "RuntimeClass", suffix, {"handler": "runc", **body}
        )


def readiness(twist: Twist) -> None:
    for node in twist.most_nodes():
        node["conditions"] = {"Ready": twist.dice.choice(["False", "Unknown"])}


def cordons(twist: Twist) -> None:
    for node in twist.most_nodes():
        node["unschedulable"] = True


def taints(twist: Twist) -> None:
    effect = twist.dice.choice(["NoSchedule", "NoExecute"])
    for node in twist.scenario.nodes:
        node["taints"].append({"key": "team", "value": "a", "effect": effect})
    right = [{"key": "team", "value": "a"}, {"key": "team", "operator": "Exists", "effect": effect}]
    wrong = [{"key": "team", "value": "b"}, {"key": "team", "operator": "Exists", "effect": "PreferNoSchedule"}]
    for app in twist.scenario.apps:
        app["pod"]["tolerations"] = [twist.dice.choice(wrong if twist.leans_to_fail and app is twist.app else right)]


def selectors(twist: Twist) -> None:
    twist.pod["nodeSelector"]["disk"] = "ssd"
    spoiled = twist.most_nodes()
    for node in twist.scenario.nodes:
        node["labels"] |= twist.dice.choice([{}, {"disk": "hdd"}]) if node in spoiled else {"disk": "ssd"}


def node_affinity(twist: Twist) -> None:
    operator, values, wrong, right = twist.dice.choice(
        [("In", ["1", "2"], "3", "2"), ("NotIn", ["1"], "1", "2"), ("Gt", ["9"], "9", "10"), ("Lt", ["10"], "10", "9")]
    )
    spoiled = twist.most_nodes()
    for node in twist.scenario.nodes:
        node["labels"]["generation"] = wrong if node in spoiled else right
    terms = [{"key": "generation", "operator": operator, "values": values}, {"key": "absent", "operator": "Exists"}]
    twist.require("nodeAffinity", {"nodeSelectorTerms": [{"matchExpressions": [term]} for term in terms]})


def pod_affinity(twist: Twist) -> None:
    partner = twist.dice.choice([f"{twist.scenario.name}-tenant", twist.app["app"], twist.scenario.apps[-1]["app"]])
    twist.app["container"] |= cpu(1400)
    twist.app["spec"]["replicas"] = twist.near(2)
    twist.require("podAffinity", [twist.term(partner, HOST)])


def anti_affinity(twist: Twist) -> None:
    topology, domains = twist.dice.choice([(HOST, len(twist.scenario.nodes)), (ZONE, 2)])
    twist.app["spec"]["replicas"] = twist.near(domains)
    twist.require("podAntiAffinity", [twist.term(twist.app["app"], topology)])


def anti_affinity_of_running_pods(twist: Twist) -> None:
    topology = twist.dice.choice([HOST, ZONE])
    affinity = {"podAntiAffinity": {REQUIRED: [twist.term(twist.app["app"], topology)]}}
    for node in twist.most_nodes() if topology == HOST else twist.scenario.nodes[: 1 + twist.leans_to_fail]:
        twist.scenario.add_tenant(node, {}, {"affinity": affinity})


def topology_spread(twist: Twist) -> None:
    skew = twist.dice.randint(1, 2)
    spread = {**twist.term(twist.app["app"], ZONE), "maxSkew": skew, "whenUnsatisfiable": "DoNotSchedule"}
    if twist.dice.randrange(2):
        spread["minDomains"], most = 3, 2 * skew
    else:
        for node in twist.scenario.nodes[1::2]:
            node["taints"].append({"key": "closed", "effect": "NoSchedule"})
        spread["nodeTaintsPolicy"], most = twist.dice.choice(["Ignore"] * 5 + ["Honor"]), skew
    twist.app["spec"]["replicas"] = twist.near(most)
    twist.pod["topologySpreadConstraints"] = [spread]


def host_ports(twist: Twist) -> None:
    twist.pod["hostNetwork"] = twist.dice.choice([True, False])
    port = {"containerPort": 9100, "hostPort": 9100}
    twist.app["container"]["ports"] = [{"containerPort": 9100} if twist.pod["hostNetwork"] else port]
    twist.scenario.add_tenant(twist.scenario.nodes[0], {"ports": [{**port, "hostIP": "10.0.0.1"}]})
    twist.scenario.add_tenant(twist.scenario.nodes[1], {"ports": [{**port, "protocol": "UDP"}]})
    twist.app["spec"]["replicas"] = twist.near(len(twist.scenario.nodes) - 1)


def pod_slots(twist: Twist) -> None:
    for node in twist.scenario.nodes:
        node["allocatable"]["pods"] = "2"
    others = 1 + sum(app["spec"].get("replicas", 0) for app in twist.scenario.apps[1:])
    twist.app["spec"]["replicas"] = twist.near(2 * len(twist.scenario.nodes) - others)


def extended_resources(twist: Twist) -> None:
    resource = twist.dice.choice(["nvidia.com/gpu", "example.com/dongle"])
    for node in twist.scenario.nodes[:2]:
        node["allocatable"][resource] = "4"
    twist.scenario.add_tenant(twist.scenario.nodes[0], {"resources": {"limits": {resource: 1}}})
    twist.scenario.add_app(twist.near(3), {"resources": {"limits": {resource: 2}}})


def device_claims(twist: Twist) -> None:
    scenario, driver = twist.scenario, f"{twist.scenario.name}.example.com"
    for node in scenario.nodes[:2]:
        devices = [{"name": f"d{at}", "attributes": {"size": {"int": size}}} for at, size in enumerate([1, 2, 2])]
        pool = {"name": node["name"], "generation": 1, "resourceSliceCount": 1}
        spec = {"driver": driver, "nodeName": node["name"], "pool": pool, "devices": devices}
        scenario.add(DRA, "ResourceSlice", node["name"], {"spec": spec})
    selector = {"cel": {"expression": f'device.driver == "{driver}"'}}
    device_class = scenario.add(DRA, "DeviceClass", "class", {"spec": {"selectors": [selector]}})
    least, count, most = twist.dice.choice([(1, 2, 2), (2, 1, 4), (2, 2, 2), (1, 3, 2)])
    selector = {"cel": {"expression": f'device.attributes["{driver}"].size >= {least}'}}
    request = {"name": "a", "exactly": {"deviceClassName": device_class, "count": count, "selectors": [selector]}}
    template = scenario.add(
        DRA, "ResourceClaimTemplate", "claim", {"spec": {"spec": {"devices": {"requests": [request]}}}}
    )
    twist.pod["resourceClaims"] = [{"name": "device", "resourceClaimTemplateName": template}]
    twist.app["spec"]["replicas"] = twist.near(most)


def runtime_class(twist: Twist) -> None:
    node = twist.dice.choice(twist.scenario.nodes)
    node["labels"]["sandbox"] = "yes"
    node["taints"].append({"key": "sandbox", "effect": "NoSchedule"})
    tolerations = [] if twist.leans_to_fail else [{"key": "sandbox", "operator": "Exists"}]
    twist.use_runtime_class("sandbox", {"scheduling": {"nodeSelector": {"sandbox": "yes"}, "tolerations": tolerations}})


def daemon_set_tolerations(twist: Twist) -> None:
    """A node too small for the DaemonSet, with a taint that only the controller's own tolerations may cover."""
    own = ["unschedulable", "disk-pressure", "memory-pressure", "pid-pressure"]
    key = twist.dice.choice(own if twist.leans_to_fail else ["network-unavailable", "out-of-service"])
    name, taint = twist.scenario.name, {"key": f"node.kubernetes.io/{key}", "effect": "NoSchedule"}
    labels = {SCENARIO_LABEL: name, ZONE: f"{name}-0"}
    twist.scenario.nodes.append(
        {"name": f"{name}-tiny", "labels": labels, "allocatable": {"cpu": "100m"}, "taints": [taint]}
    )
    twist.scenario.add_app(1, cpu(200)).update(kind="DaemonSet", spec={})


def limits_as_requests(twist: Twist) -> None:
    twist.app["container"] |= cpu(twist.node_sized(), "limits")


def init_containers(twist: Twist) -> None:
    twist.app["container"] |= cpu(2000)
    twist.add_init(cpu(twist.node_sized()))


def sidecars(twist: Twist) -> None:
    twist.add_init({**cpu(1500), "restartPolicy": "Always"})
    rest = cpu(twist.node_sized() - 1500)
    if twist.dice.randrange(2):
        twist.add_init(rest)
    else:
        twist.app["container"] |= rest


def overhead(twist: Twist) -> None:
    twist.app["container"] |= cpu(twist.node_sized() - 1000)
    twist.use_runtime_class("heavy", {"overhead": {"podFixed": {"cpu": "1"}}})


def pod_level_resources(twist: Twist) -> None:
    twist.app["spec"]["replicas"] = 1
    twist.pod["resources"] = {twist.dice.choice(["requests", "limits"]): {"memory": f"{twist.near(8192, 500)}Mi"}}


def limit_range_defaults(twist: Twist) -> None:
    twist.scenario.namespace = twist.scenario.name
    source, amount = twist.dice.choice(["default", "defaultRequest", "max"]), f"{twist.near(100, 20)}Gi"
    limits = [{"type": "Container", source: {"ephemeral-storage": amount}}]
    twist.scenario.add("v1", "LimitRange", "defaults", {"spec": {"limits": limits}})
    del twist.scenario.apps[1:]
    twist.app["spec"]["replicas"] = 1


def free_capacity(twist: Twist) -> None:
    """A packing problem, in which the order often decides."""
    left = twist.near(8 * len(twist.scenario.nodes) - 2, 4)
    taken = twist.dice.randint(1, 4)
    twist.scenario.add_tenant(twist.scenario.nodes[0], {"resources": {"requests": {"memory": f"{taken}Gi"}}})
    left -= taken
    while left > 0:
        size = twist.dice.randint(3, 7)
        replicas = twist.dice.randint(1, 2) if left > size else 1
        twist.scenario.add_app(replicas, {"resources": {"requests": {"memory": f"{size}Gi"}}})
        left -= size * replicas


def rollout_strategy(twist: Twist) -> None:
    """An upgrade of pods that each fill a node."""
    app = twist.scenario.add_app(len(twist.scenario.nodes), {"resources": {"requests": {"memory": "5Gi"}}})
    twist.scenario.existing.append(shorthand.workload(deepcopy(app)))
    app["container"]["args"] = ["new"]
    stalling: list[Json] = [{"rollingUpdate": {"maxSurge": surge, "maxUnavailable": 0}} for surge in (1, "50%")]
    moving: list[Json] = [{"type": "Recreate"}, {"rollingUpdate": {"maxSurge": 0}}, {}]
    app["spec"]["strategy"] = twist.dice.choice(stalling if twist.leans_to_fail else moving)


TWISTS: list[Callable[[Twist], None]] = [
    readiness,
    cordons,
    taints,
    selectors,
    node_affinity,
    pod_affinity,
    anti_affinity,
    anti_affinity_of_running_pods,
    topology_spread,
    host_ports,
    pod_slots,
    extended_resources,
    device_claims,
    runtime_class,
    daemon_set_tolerations,
    limits_as_requests,
    init_containers,
    sidecars,
    overhead,
    pod_level_resources,
    limit_range_defaults,
    free_capacity,
    rollout_strategy,
]


def main_twist(seed: int) -> Callable[[Twist], None]:
    return TWISTS[seed % len(TWISTS)]


def has_second_twist(seed: int) -> bool:
    return seed % 3 == 0


def generate(seed: int, *, is_twin: bool = False) -> Scenario:
    """A twin lacks the main twist, and so shows whether that decided."""
    scenario, dice = Scenario(f"{'twin' if is_twin else 'seed'}{seed}"), Random(seed)
    scenario.fill(dice)
    others = [twist for twist in TWISTS if twist is not main_twist(seed)]
    if has_second_twist(seed):
        dice.choice(others)(Twist(scenario, dice, leans_to_fail=dice.randrange(10) == 0))
    if not is_twin:
        main_twist(seed)(Twist(scenario, dice, leans_to_fail=seed // len(TWISTS) % 5 % 2 == 0))
    return scenario
