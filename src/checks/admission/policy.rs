//! ValidatingAdmissionPolicies, evaluated here where no dry run can show their verdict.

use super::Subject;
use super::denial::selects_namespace;
use crate::base::finding::{Cause, CheckId, Doubt, Findings, Unchecked};
use crate::base::json::{Json, Value, json};
use crate::base::object::Kind;
use crate::base::redact::Secrets;
use crate::base::text;
use crate::dry_run::{DryRunResult, Reason, Trial};
use crate::facts::{Known, Source};
use crate::k8s::cel::{self, Program, Scope};
use crate::k8s::selector::Selector;
use crate::k8s::webhook::GROUP;

const POLICY: Kind = Kind::fixed(GROUP, "ValidatingAdmissionPolicy");
const BINDING: Kind = Kind::fixed(GROUP, "ValidatingAdmissionPolicyBinding");

pub fn inspect(name: &str) -> String {
    format!("kubectl get validatingadmissionpolicy {} -o yaml", text::shell_word(name))
}

pub fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let was_judged = subject.trial.as_ref().is_ok_and(Trial::is_in_own_namespace);
    let bindings = match subject.trial {
        Ok(Trial { verdict: DryRunResult::Unchanged, .. }) => return,
        _ if was_judged => subject.state.sent(&BINDING).map(Json::json).collect(),
        _ => {
            let all = findings.known(CheckId::Admission, subject.state.list(&BINDING, None));
            all.unwrap_or_else(|| subject.state.list_known(&BINDING, None))
        }
    };
    for binding in bindings {
        let policy = subject.state.get(&POLICY, None, binding["spec"]["policyName"].text());
        if let Some(policy) =
            findings.known(CheckId::Admission, policy).flatten().filter(|it| applies(subject, it, binding))
        {
            judge(subject, policy, binding, findings);
        }
    }
}

fn judge(subject: &Subject<'_>, policy: &Value, binding: &Value, findings: &mut Findings) {
    let name = policy.name();
    let trial = subject.trial.as_ref().ok();
    let server_denies = trial.is_some_and(
        |it| matches!(&it.verdict, DryRunResult::Refused(it) if it.reason == Reason::Policy(name.to_owned())),
    );
    let defaulted = trial.and_then(Trial::accepted);
    let is_about_stand_in = trial.is_some_and(|trial| {
        let expressions = expressions(subject, name).replace("namespaceObject", "");
        trial.stand_ins.iter().any(|stand_in| stand_in.is_named_in(&expressions))
    });
    let object = defaulted.filter(|_| !is_about_stand_in);
    match broken_rule(subject, object.unwrap_or(subject.object), policy, binding) {
        Ok(None) if !server_denies => {}
        Ok(Some(_)) if let Err(unknown) = is_surely_selected(subject, policy, binding) => {
            findings.skip(Unchecked::because(CheckId::Admission, &unknown));
        }
        Ok(Some(rule)) => {
            // The server takes a moment to start enforcing a new policy.
            let is_in_force = [(POLICY, policy), (BINDING, binding)]
                .iter()
                .all(|(kind, it)| subject.plan.steps_of(kind).all(|step| step.object.name() != it.name()));
            let is_certain = is_in_force && (server_denies || object.is_some());
            let message = format!("policy {name} refuses {}: {rule}", subject.title());
            let finding = subject
                .refused(Cause::of("admission", &[&format!("policy {name}")]), message)
                .doubt_if(!is_certain, Doubt::PartialView);
            let fix = format!(
                "Change the manifest as the policy asks, or have its binding exempt the namespace. See: {}",
                inspect(name)
            );
            let caveat = if is_certain { "" } else { ", judged without the server" };
            findings.add(finding.fix(fix).evidence([format!(
                "{}: {rule} (binding {}{caveat})",
                subject.title(),
                binding.name()
            )]));
        }
        Ok(None) => findings.skip(subject.unchecked(format!("policy {name} could only be tried in another namespace"))),
        Err(error) => {
            let error = Secrets::of_object(subject.object).redact(&error.to_string());
            findings.skip(subject.unchecked(format!("policy {name} could not be evaluated: {error}")));
        }
    }
}

/// A namespace whose labels are unknown may lie outside the policy.
fn is_surely_selected(subject: &Subject<'_>, policy: &Value, binding: &Value) -> Known<()> {
    let matchers = [&policy["spec"]["matchConstraints"], &binding["spec"]["matchResources"]];
    let selects = |matcher: &&Value| Selector::of(&matcher["namespaceSelector"]).is_some_and(|it| !it.0.is_empty());
    if matchers.iter().any(selects) { subject.namespace_labels().map(drop) } else { Ok(()) }
}

/// The message of the first validation that does not hold.
fn broken_rule(
    subject: &Subject<'_>,
    object: &Value,
    policy: &Value,
    binding: &Value,
) -> Result<Option<String>, cel::Error> {
    let (spec, request) = (&policy["spec"], subject.request(object));
    if !request.meets_conditions(spec)? {
        return Ok(None);
    }
    let labels = subject.namespace_labels().map_err(|unknown| cel::Error::Unsupported(unknown.message));
    let mut scope = Scope::default()
        .with("object", object)
        .with("oldObject", request.old_object.unwrap_or(&Value::Null))
        .with("request", &request.attributes())
        .with("params", parameters(subject, spec, binding)?);
    if let Ok(labels) = labels {
        scope = scope.with("namespaceObject", &json!({"metadata": {"name": request.namespace, "labels": labels}}));
    }
    let mut variables = json!({});
    for variable in spec["variables"].items() {
        // The server evaluates a variable only when it is read, so one that fails may not matter.
        let program = Program::compile(variable["expression"].text())?;
        if let Ok(value) = scope.child().with("variables", &variables).evaluate(&program) {
            variables[variable["name"].text()] = value;
        }
    }
    let scope = scope.with("variables", &variables);
    for validation in spec["validations"].items() {
        let expression = validation["expression"].text();
        if !scope.holds(&Program::compile(expression)?)? {
            return Ok(Some(
                validation["message"]
                    .non_empty()
                    .map_or_else(|| format!("failed expression: {expression}"), str::to_owned),
            ));
        }
    }
    Ok(None)
}

fn parameters<'a>(subject: &Subject<'a>, spec: &Value, binding: &Value) -> Result<&'a Value, cel::Error> {
    let (kind, reference) = (Kind::of(&spec["paramKind"]), &binding["spec"]["paramRef"]);
    if kind.name.is_empty() {
        return Ok(&Value::Null);
    }
    let (namespace, name) = (reference["namespace"].non_empty(), reference["name"].text());
    // The values of the cluster's ConfigMaps and Secrets are never kept, and a snapshot blanks those of any other kind.
    let is_whole = !kind.group.is_empty() && subject.facts.target.source != Source::Snapshot;
    let stored = || subject.state.get(&kind, namespace, name).ok().flatten().filter(|_| is_whole);
    let found = subject.state.sent_object(&kind, namespace, name).map(Json::json).or_else(stored);
    found.ok_or_else(|| cel::Error::Unsupported(format!("its parameters, {} {name}, cannot be read", kind.name)))
}

fn applies(subject: &Subject<'_>, policy: &Value, binding: &Value) -> bool {
    subject.object.group() != GROUP
        && binding["spec"]["validationActions"].texts().any(|action| action == "Deny")
        && [&policy["spec"]["matchConstraints"], &binding["spec"]["matchResources"]]
            .iter()
            .all(|it| selects(subject, it))
}

fn selects(subject: &Subject<'_>, resources: &Value) -> bool {
    let request = subject.request(subject.object);
    let lists = |rules: &str| {
        resources[rules].items().iter().any(|rule| {
            let names = &rule["resourceNames"];
            request.matches_rule(rule, resources["matchPolicy"] == "Exact")
                && (names.items().is_empty() || names.texts().any(|name| name == subject.object.name()))
        })
    };
    (resources["resourceRules"].items().is_empty() || lists("resourceRules"))
        && !lists("excludeResourceRules")
        && Selector::of(&resources["objectSelector"]).unwrap_or_default().matches(subject.object.labels())
        && selects_namespace(subject, resources)
}

/// All the CEL of a policy, and the kind of its parameters. Empty if the policy cannot be read.
pub fn expressions(subject: &Subject<'_>, name: &str) -> String {
    let Ok(Some(policy)) = subject.state.get(&POLICY, None, name) else { return String::new() };
    let lists = ["matchConditions", "variables", "validations"].map(|list| policy["spec"][list].items());
    let expressions = lists.into_iter().flatten().map(|entry| entry["expression"].text());
    expressions.chain([policy["spec"]["paramKind"].kind()]).collect::<Vec<_>>().join(" ")
}

/// Whether an earlier step rewrites the policy, or labels the namespace so that no binding takes it.
pub fn is_lifted_by_install(subject: &Subject<'_>, name: &str) -> bool {
    let (Ok(Some(policy)), Ok(bindings)) = (subject.state.get(&POLICY, None, name), subject.state.list(&BINDING, None))
    else {
        return false;
    };
    let is_exempt = |matcher: &Value| !selects_namespace(subject, matcher);
    let mut own = bindings.into_iter().filter(|binding| binding["spec"]["policyName"] == name);
    subject.state.sent_object(&POLICY, None, name).is_some()
        || is_exempt(&policy["spec"]["matchConstraints"])
        || own.all(|binding| is_exempt(&binding["spec"]["matchResources"]))
}
