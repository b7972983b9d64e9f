use crate::checks::CheckId;
use crate::testing::{Outcome, Scenario};

fn namespace(level: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Namespace, metadata: {{name: default, labels: {{pod-security.kubernetes.io/enforce: {level}}}}}}}\n"
    )
}

fn deployment(name: &str, replicas: u32, pod: &str) -> String {
    format!(
        "---\n{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: {name}}}, status: {{updatedReplicas: 1}}, \
         spec: {{replicas: {replicas}, template: {{spec: {{containers: [{{name: a}}], {pod}}}}}}}}}\n"
    )
}

fn run(scenario: Scenario) -> Outcome {
    scenario.run(&[CheckId::PodSecurity])
}

#[test]
fn a_namespace_is_one_finding_that_offers_the_strictest_level_that_works() {
    let install = deployment("a", 1, "") + &deployment("b", 1, "");
    let outcome = run(Scenario::new(&install).cluster(&namespace("restricted")));
    assert_eq!(outcome.assert_error(&["restricted", "runAsNonRoot", "enforce=baseline"]).objects.len(), 2);
    run(Scenario::new(&install).cluster(&namespace("baseline"))).assert_clean();
}

#[test]
fn the_label_that_the_install_sets_decides() {
    let install = |level| Scenario::new(&(namespace(level) + &deployment("a", 1, "hostPID: true")));
    run(install("baseline").cluster(&namespace("privileged"))).assert_error(&["hostPID", "enforce=privileged"]);
    run(install("privileged").cluster(&namespace("baseline"))).assert_clean();
}

#[test]
fn without_a_new_pod_it_is_a_warning() {
    let over_running = |replicas| {
        run(Scenario::new(&deployment("a", replicas, "hostPID: true"))
            .cluster(&(namespace("baseline") + &deployment("a", 1, "hostPID: true"))))
    };
    over_running(0).assert_warning(&["any new pod"]);
    over_running(1).assert_warning(&["any new pod"]);
    over_running(2).assert_error(&["hostPID"]);
}

#[test]
fn security_context_constraints_may_supply_what_restricted_asks() {
    let on_openshift = |pod| {
        let scenario = Scenario::new(&deployment("a", 1, pod)).cluster(&namespace("restricted"));
        run(scenario.serving("security.openshift.io/v1 !SecurityContextConstraints"))
    };
    on_openshift("").assert_unchecked(&["SecurityContextConstraints"]);
    on_openshift("hostPID: true").assert_error(&["hostPID"]);
}

#[test]
fn the_default_level_is_unknown_without_a_dry_run() {
    run(Scenario::new(&deployment("a", 1, "hostPID: true"))).assert_unchecked(&["no dry runs"]);
}
