use super::*;
use crate::plan::needs::fixtures::deployment;
use crate::testing::Scenario;

const CLUSTER: &str = "
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: inner}}
---
{apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: default}}
---
{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: m}, spec: {group: metrics.k8s.io}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: edge}}";
const INSTALL: &str = "
---
{apiVersion: v1, kind: Service, metadata: {name: front}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {ingressClassName: inner, tls: [{secretName: tls}],
 rules: [{http: {paths: [{backend: {service: {name: front, port: {number: 80}}}}]}}]}}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {scaleTargetRef: {kind: Deployment, name: web},
 metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization}}}]}}";
const GATEWAY: &str = "
---
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: door},
 spec: {gatewayClassName: edge, listeners: [{name: https, tls: {certificateRefs: [{name: tls}]}}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: a},
 spec: {parentRefs: [{name: door}], rules: [{backendRefs: [{name: front, port: 80}]}]}}";

/// The install is quiet, and each change of it gives a warning with the phrase.
fn each_change_warns(install: &str, changes: &[(&str, &str, &str)]) {
    let pod = "containers: [{name: a, ports: [{name: http, containerPort: 8080}], resources: {limits: {cpu: 1}}}]";
    let check = |install: &str| {
        let scenario = Scenario::new(&(deployment("web", pod) + install)).cluster(CLUSTER);
        scenario.serving("gateway.networking.k8s.io/v1 Gateway HTTPRoute ReferenceGrant").run(&[ID])
    };
    check(install).assert_clean();
    for (right, wrong, phrase) in changes {
        check(&install.replace(right, wrong)).assert_warning(&[phrase]);
    }
}

#[test]
fn each_link_from_an_ingress_to_a_pod_is_followed() {
    each_change_warns(
        INSTALL,
        &[
            ("ingressClassName: inner", "ingressClassName: outer", "IngressClass outer"),
            ("ingressClassName: inner,", "", "none is the default"),
            (
                "a}, spec: {ingressClassName: inner,",
                "a, annotations: {kubernetes.io/ingress.class: x}}, spec: {",
                "class x",
            ),
            ("secretName: tls", "secretName: other", "Secret other"),
            ("service: {name: front", "service: {name: back", "Service back"),
            ("number: 80", "number: 8080", "port 8080"),
            ("targetPort: http", "targetPort: web", "targetPort"),
            ("targetPort: http", "targetPort: 80", "targetPort 80"),
            ("{app: web}", "{app: wbe}", "app=wbe"),
            ("Deployment, name: web", "Deployment, name: api", "Deployment api"),
            ("type: Resource", "type: External", "external.metrics.k8s.io"),
            ("name: cpu", "name: memory", "requests no memory"),
        ],
    );
}

#[test]
fn each_link_of_the_gateway_api_is_followed() {
    each_change_warns(
        &format!("{INSTALL}{GATEWAY}"),
        &[
            ("gatewayClassName: edge", "gatewayClassName: other", "GatewayClass other"),
            ("[{name: tls}]", "[{name: tls, namespace: kube-system}]", "Secret tls"),
            ("[{name: door}]", "[{name: gate}]", "Gateway gate"),
            ("front, port: 80", "front, port: 81", "port 81"),
            ("[{name: door}]", "[{name: door, sectionName: http}]", "names a listener"),
            (
                "HTTPRoute, metadata: {name: a}",
                "HTTPRoute, metadata: {name: a, namespace: kube-system}",
                "Gateway door",
            ),
        ],
    );
}

#[test]
fn what_pods_add_later_is_no_fault() {
    each_change_warns(&INSTALL.replace("{app: web}", "{app: web, role: leader}"), &[]);
    each_change_warns(&INSTALL.replace("targetPort: http}", "targetPort: http}, {port: 9090}"), &[]);
}

#[test]
fn a_route_from_another_namespace_needs_the_consent_of_the_gateway_and_of_the_backend() {
    let install = format!("{INSTALL}{GATEWAY}").replace("name: https,", "allowedRoutes: {namespaces: {from: All}},")
        + "
---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: b, namespace: kube-system}, spec: {
 parentRefs: [{name: door, namespace: default}], rules: [{backendRefs: [{name: front, namespace: default, port: 80}]}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: ReferenceGrant, metadata: {name: a},
 spec: {from: [{kind: HTTPRoute, namespace: kube-system}], to: [{kind: Service}]}}";
    each_change_warns(
        &install,
        &[("from: All", "from: Same", "its own namespace"), ("{kind: Service}", "{kind: Secret}", "no ReferenceGrant")],
    );
}

const RIGHTS: &str = "
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a},
 rules: [{apiGroups: [''], resources: [secrets], verbs: [create]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a},
 roleRef: {kind: Role, name: a}, subjects: [{kind: ServiceAccount, name: default}]}";

#[test]
fn a_label_that_a_pod_may_give_itself_is_not_missed() {
    let install = INSTALL.replace("{app: web}", "{role: leader}") + &RIGHTS.replace("secrets", "pods");
    for verb in ["update", "patch"] {
        let changes = [(verb, "get", "role=leader"), ("{role: leader}", "{app: wbe}", "app=wbe")];
        each_change_warns(&install.replace("create", verb), &changes);
    }
}

#[test]
fn what_a_pod_of_the_install_may_create_is_not_missed() {
    let install = INSTALL.replace("secretName: tls", "secretName: made") + RIGHTS;
    each_change_warns(&install, &[("[create]", "[get]", "Secret made")]);
}

#[test]
fn a_service_is_held_against_the_pods_that_run() {
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: default, labels: {app: db}},
        spec: {containers: [{name: a, ports: [{name: sql, containerPort: 5432}]}]}}";
    let check = |port: &str| {
        let spec = format!("{{selector: {{app: db}}, ports: [{{port: 1, targetPort: {port}}}]}}");
        let service = format!("{{apiVersion: v1, kind: Service, metadata: {{name: a}}, spec: {spec}}}");
        Scenario::new(&service).cluster(pod).run(&[ID])
    };
    check("sql").assert_clean();
    check("db").assert_warning(&["none of its running pods", "5432"]);
}

#[test]
fn other_autoscalers_need_their_target_and_a_metrics_api_must_be_up() {
    let scaled =
        "{apiVersion: keda.sh/v1, kind: ScaledObject, metadata: {name: api}, spec: {scaleTargetRef: {name: api}}}";
    Scenario::new(scaled).serving("keda.sh/v1 ScaledObject").run(&[ID]).assert_warning(&["Deployment api"]);
    let down = CLUSTER
        .replace("metrics.k8s.io}", "metrics.k8s.io}, status: {conditions: [{type: Available, status: 'False'}]}");
    Scenario::new(INSTALL).cluster(&down).run(&[ID]).assert_warning(&["metrics.k8s.io, which is down"]);
}

#[test]
fn openshift_takes_an_ingress_with_no_class() {
    let ingress = "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}}";
    Scenario::new(ingress).cluster(CLUSTER).serving("route.openshift.io/v1 Route").run(&[ID]).assert_clean();
}

#[test]
fn only_a_resource_that_makes_services_excuses_an_absent_one() {
    let beside = |api_version: &str, kind: &str| {
        let resource = format!("\n---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: shop}}}}");
        let ingress = "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a},
            spec: {defaultBackend: {service: {name: shop-http}}}}";
        Scenario::new(&(ingress.to_owned() + &resource)).serving(&format!("{api_version} {kind}")).run(&[ID])
    };
    beside("example.com/v1", "Shop").assert_clean();
    beside("monitoring.coreos.com/v1", "ServiceMonitor").assert_warning(&["Service shop-http"]);
}
