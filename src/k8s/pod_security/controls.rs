//! One function for each control of the standards.

use super::{Level, Policy, Violation};
use crate::base::json::{Json, Value};
use crate::k8s::fault::Part;
use crate::k8s::sysctl;

const DEFAULT_CAPABILITIES: &str = "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP \
    SETGID SETPCAP SETUID SYS_CHROOT";
const RESTRICTED_VOLUMES: &str = "name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim \
    projected secret";
const APPARMOR_ANNOTATION: &str = "container.apparmor.security.beta.kubernetes.io/";

pub fn violations(policy: Policy, pod: &Value) -> Vec<Violation> {
    let spec = Part::root(pod).get("spec");
    let containers = ["initContainers", "containers"].into_iter().flat_map(|list| spec.get(list).items()).collect();
    let mut review = Review { policy, pod, spec, containers, found: Vec::new() };
    if policy.level >= Level::Baseline {
        review.host_access();
        review.privileges();
        review.capabilities();
        review.volumes();
        review.probe_hosts();
        review.apparmor();
        review.selinux();
        review.seccomp();
        review.sysctls();
    }
    if policy.level == Level::Restricted {
        review.privilege_escalation();
        review.root_user();
    }
    review.found
}

fn among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

struct Review<'a> {
    policy: Policy,
    pod: &'a Value,
    spec: Part<'a>,
    containers: Vec<Part<'a>>,
    found: Vec<Violation>,
}

impl<'a> Review<'a> {
    fn forbid(&mut self, control: &'static str, parts: Vec<Part<'a>>, is_bad: impl Fn(&Value) -> bool, problem: &str) {
        for part in parts.into_iter().filter(|part| is_bad(part.value)) {
            let problem = match part.value {
                Value::String(_) | Value::Number(_) => format!("is {}, and {problem}", part.value),
                _ => problem.to_owned(),
            };
            self.found.push(Violation { control, field: part.field(), problem });
        }
    }

    fn in_containers(&self, path: &'a str) -> Vec<Part<'a>> {
        self.containers.iter().map(|container| container.get(path)).collect()
    }

    fn in_pod_and_containers(&self, path: &'a str) -> Vec<Part<'a>> {
        std::iter::once(self.spec.get(path)).chain(self.in_containers(path)).collect()
    }

    fn annotations(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Part<'a>> {
        let all = Part::root(self.pod).get("metadata.annotations").entries();
        all.into_iter().filter(|(key, _)| is_wanted(key)).map(|(_, annotation)| annotation).collect()
    }

    fn is_restricted_since(&self, minor: u32) -> bool {
        self.policy.level == Level::Restricted && self.policy.minor >= minor
    }

    fn is_spared_as_windows(&self) -> bool {
        self.policy.minor >= 25 && self.spec.value["os"]["name"] == "windows"
    }

    fn is_spared_by_user_namespace(&self) -> bool {
        self.policy.minor >= 35 && self.spec.value["hostUsers"] == false
    }

    fn host_access(&mut self) {
        let namespaces = ["hostNetwork", "hostPID", "hostIPC"].map(|name| self.spec.get(name));
        self.forbid("host namespaces", namespaces.into(), Value::is_true, "must not be true");
        // On the host's network the server fills in each hostPort from its containerPort.
        let port = if self.spec.value["hostNetwork"].is_true() { "containerPort" } else { "hostPort" };
        let ports = self.in_containers("ports").iter().flat_map(Part::items).map(|entry| entry.get(port)).collect();
        self.forbid("hostPort", ports, |port| port.as_i64().is_some_and(|port| port != 0), "must not be a host port");
    }

    fn privileges(&mut self) {
        self.forbid("privileged", self.in_containers("securityContext.privileged"), Value::is_true, "must not be true");
        let host_processes = self.in_pod_and_containers("securityContext.windowsOptions.hostProcess");
        self.forbid("hostProcess", host_processes, Value::is_true, "must not be true");
        if self.policy.level == Level::Restricted || !self.is_spared_by_user_namespace() {
            let mounts = self.in_containers("securityContext.procMount");
            self.forbid("procMount", mounts, |mount| mount.is_string() && mount != "Default", "must be Default");
        }
    }

    fn capabilities(&mut self) {
        let added = self.in_containers("securityContext.capabilities.add").iter().flat_map(Part::items).collect();
        if !self.is_restricted_since(22) {
            let is_extra = |name: &Value| !among(DEFAULT_CAPABILITIES, name.text());
            self.forbid("non-default capabilities", added, is_extra, "must not be added");
        } else if !self.is_spared_as_windows() {
            let control = "unrestricted capabilities";
            let keeps_some = |dropped: &Value| !dropped.texts().any(|name| name == "ALL");
            self.forbid(control, self.in_containers("securityContext.capabilities.drop"), keeps_some, "must be [ALL]");
            self.forbid(control, added, |name| name != "NET_BIND_SERVICE", "must not be added");
        }
    }

    fn volumes(&mut self) {
        let is_restricted = self.policy.level == Level::Restricted;
        let control = if is_restricted { "restricted volume types" } else { "hostPath volumes" };
        let is_banned =
            |source: &str| if is_restricted { !among(RESTRICTED_VOLUMES, source) } else { source == "hostPath" };
        for volume in self.spec.get("volumes").items() {
            let banned = volume.value.entries().filter(|(source, _)| is_banned(source));
            let sources = banned.map(|(source, _)| volume.get(source)).collect();
            self.forbid(
                control,
                sources,
                Value::is_object,
                &format!("volume {} must not have this type", volume.value["name"]),
            );
        }
    }

    fn probe_hosts(&mut self) {
        if self.policy.minor < 34 {
            return;
        }
        for handler in ["livenessProbe", "readinessProbe", "startupProbe", "lifecycle.postStart", "lifecycle.preStop"] {
            for action in ["httpGet", "tcpSocket"] {
                let hosts = self.containers.iter().map(|it| it.get(handler).get(action).get("host")).collect();
                self.forbid("probe or lifecycle host", hosts, |host| host.non_empty().is_some(), "must be left out");
            }
        }
    }

    fn apparmor(&mut self) {
        let control = "forbidden AppArmor profile";
        let types = self.in_pod_and_containers("securityContext.appArmorProfile.type");
        self.forbid(control, types, is_unconfined, "must be RuntimeDefault or Localhost");
        let is_other = |name: &Value| {
            name.non_empty().is_some_and(|name| name != "runtime/default" && !name.starts_with("localhost/"))
        };
        let annotations = self.annotations(|key| key.starts_with(APPARMOR_ANNOTATION));
        self.forbid(control, annotations, is_other, "must be runtime/default or localhost/*");
    }

    fn selinux(&mut self) {
        let allows_engine = self.policy.minor >= 31;
        let is_other = |name: &Value| match name.text() {
            "" | "container_t" | "container_init_t" | "container_kvm_t" => false,
            name => !(allows_engine && name == "container_engine_t"),
        };
        let types = self.in_pod_and_containers("securityContext.seLinuxOptions.type");
        self.forbid("seLinuxOptions", types, is_other, "must be a container type");
        for path in ["securityContext.seLinuxOptions.user", "securityContext.seLinuxOptions.role"] {
            let parts = self.in_pod_and_containers(path);
            self.forbid("seLinuxOptions", parts, |name| name.non_empty().is_some(), "must be left out");
        }
    }

    fn seccomp(&mut self) {
        let (control, path) = ("seccompProfile", "securityContext.seccompProfile.type");
        let problem = "must be RuntimeDefault or Localhost";
        if self.policy.minor < 19 {
            let is_other = |name: &Value| {
                !among("runtime/default docker/default", name.text()) && !name.text().starts_with("localhost/")
            };
            let annotations = self.annotations(|key| key.contains("seccomp.security.alpha.kubernetes.io/"));
            self.forbid(control, annotations, is_other, "must be runtime/default or localhost/*");
        } else if self.policy.level == Level::Baseline || !self.is_spared_as_windows() {
            self.forbid(control, self.in_pod_and_containers(path), is_unconfined, problem);
            if self.policy.level == Level::Restricted && self.spec.get(path).value.is_null() {
                self.forbid(control, self.in_containers(path), Value::is_null, problem);
            }
        }
    }

    fn sysctls(&mut self) {
        let minor = self.policy.minor;
        let is_unsafe = |name: &Value| !sysctl::is_safe(name.text(), minor);
        let names = self.spec.get("securityContext.sysctls").items().map(|sysctl| sysctl.get("name")).collect();
        self.forbid("forbidden sysctls", names, is_unsafe, "must be a safe sysctl");
    }

    fn privilege_escalation(&mut self) {
        if self.is_restricted_since(8) && !self.is_spared_as_windows() {
            let parts = self.in_containers("securityContext.allowPrivilegeEscalation");
            self.forbid("allowPrivilegeEscalation != false", parts, |allowed| *allowed != false, "must be false");
        }
    }

    fn root_user(&mut self) {
        if self.is_spared_by_user_namespace() {
            return;
        }
        let (control, path) = ("runAsNonRoot != true", "securityContext.runAsNonRoot");
        self.forbid(control, self.in_pod_and_containers(path), |value| *value == false, "must be true");
        if self.spec.get(path).value.is_null() {
            self.forbid(control, self.in_containers(path), Value::is_null, "must be true");
        }
        if self.is_restricted_since(23) {
            let users = self.in_pod_and_containers("securityContext.runAsUser");
            self.forbid("runAsUser=0", users, |user| *user == 0, "must not be root");
        }
    }
}

fn is_unconfined(profile: &Value) -> bool {
    profile.is_string() && profile != "RuntimeDefault" && profile != "Localhost"
}
