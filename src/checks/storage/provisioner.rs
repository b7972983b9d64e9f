//! Whether something will make a volume for a claim.

use super::ID;
use super::claims::{Claim, waits_for_claims};
use crate::base::finding::{Cause, Doubt, Finding, Findings};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::text::{self, shell_word};
use crate::facts::{Known, List, Reason, Unknown};
use crate::k8s::pod;
use crate::k8s::rbac::Permission;
use crate::k8s::volume::{self, CLAIM, CSI_NODE, Provisioner, SELECTED_NODE, STORAGE_CLASS, VOLUME};
use crate::knowledge::image::Image;
use crate::knowledge::provisioners;
use crate::plan::needs::{Needed, Needs, Presence};
use crate::plan::{Provided, State, Workload};

const CSI_DRIVER: Kind = Kind::fixed("storage.k8s.io", "CSIDriver");

/// A claim that only a volume which is already there can serve.
pub struct Waiting<'a> {
    pub claim: &'a Claim<'a>,
    pub class: String,
    /// What to report when no volume fits.
    pub shortage: Known<Finding>,
}

/// `None` when a provisioner will serve the claim.
pub fn waiting<'a>(needs: &Needs<'a>, claim: &'a Claim<'a>, findings: &mut Findings) -> Known<Option<Waiting<'a>>> {
    let supply = Supply { needs, claim, state: needs.plan.settled(claim.step, needs.facts) };
    let (name, class) = match volume::class_name(&claim.object) {
        Some("") => ("", None),
        Some(name) => {
            match needs.look_up(claim.step, supply.state, Needed { kind: &STORAGE_CLASS, namespace: None, name })? {
                Presence::Present(class) => (name, Some(class)),
                Presence::Provided => return Ok(None),
                Presence::Absent(_) => (name, None),
            }
        }
        None => {
            let class = volume::default_class(supply.state.list(&STORAGE_CLASS, None)?);
            (class.map_or("", Json::name), class)
        }
    };
    let binds_late = class.is_some_and(|class| class["volumeBindingMode"] == "WaitForFirstConsumer");
    if binds_late && let Some(finding) = supply.past_the_scheduler(name)? {
        findings.add(claim.at_stake(needs, finding));
        return Ok(None);
    }
    if binds_late && supply.has_no_pod_in_time() && claim.object["spec"]["volumeName"].is_null() {
        // Not even a volume that fits is bound before a pod asks, unless it is reserved for the claim.
        if let Some(finding) = supply.no_consumer(name)
            && !supply.has_reserved_volume()?
        {
            findings.add(claim.at_stake(needs, finding));
        }
        return Ok(None);
    }
    let shortage = match class {
        _ if claim.object["spec"]["volumeName"].non_empty().is_some() => Ok(Some(supply.no_volume())),
        Some(class) => supply.of_class(class),
        None if volume::class_name(&claim.object).is_none() => supply.no_default_class().map(Some),
        None if name.is_empty() => Ok(Some(supply.no_volume())),
        None => Ok(Some(supply.no_class(name))),
    };
    Ok(shortage.transpose().map(|shortage| Waiting { claim, class: name.to_owned(), shortage }))
}

struct Supply<'a, 'b> {
    needs: &'b Needs<'a>,
    claim: &'a Claim<'a>,
    state: State<'a>,
}

impl Supply<'_, '_> {
    fn of_class(&self, class: &Value) -> Known<Option<Finding>> {
        let provisioner = class["provisioner"].text();
        let minor = self.needs.facts.version()?.minor().unwrap_or(u32::MAX);
        let kind = Provisioner::of(provisioner, minor);
        if let Some(refusal) =
            self.beyond(class, if let Provisioner::Csi(driver) = kind { driver } else { provisioner })
        {
            return Ok(Some(refusal));
        }
        match kind {
            Provisioner::Csi(_) if self.claim.object["spec"]["selector"].is_object() => {
                Ok(Some(self.no_volume().evidence(["a CSI driver makes no volume for a claim with a selector"])))
            }
            Provisioner::BuiltIn => Ok(None),
            Provisioner::Nobody => Ok(Some(self.no_volume())),
            Provisioner::Removed(minor) => {
                let message =
                    format!("StorageClass {} uses {provisioner}, which Kubernetes 1.{minor} removed", class.name());
                let fix = "Use a class with a CSI driver for that storage.";
                Ok(Some(Finding::new(ID, Cause::of("provisioner", &[provisioner]), message).fix(fix)))
            }
            Provisioner::Csi(driver) => self.of_driver(class, driver),
            Provisioner::External if self.has_provisioned(provisioner) || self.installs_a_provisioner() => Ok(None),
            Provisioner::External if self.is_running(provisioner) => Ok(None),
            Provisioner::External => {
                let message =
                    format!("the provisioner {provisioner} has made no volume yet, so whether it runs is unknown");
                Err(Unknown::new(Reason::NotModelled, message, "See that its pod is running."))
            }
        }
    }

    /// What the claim asks for and this provisioner is known to refuse.
    fn beyond(&self, class: &Value, provisioner: &str) -> Option<Finding> {
        let spec = &self.claim.object["spec"];
        let limits =
            provisioners::limits_of(provisioner).filter(|it| !it.except_for_block || spec["volumeMode"] != "Block")?;
        let mode = spec["accessModes"].texts().find(|mode| limits.refuses.iter().any(|it| it == mode))?;
        let (title, name) = (self.claim.title(), class.name());
        let message = format!("{title} asks for {mode}, which {provisioner} of StorageClass {name} cannot provide");
        let mut finding = Finding::new(ID, Cause::of("access-mode", &[name, mode]), message)
            .fix("Ask for ReadWriteOnce and keep its pods on one node, or use the class of a shared file system such as NFS.")
            .links([&limits.source]);
        if let Some(setting) = &limits.unless {
            let live =
                self.needs.facts.select(List::new(&Kind::CONFIG_MAP, None).field("metadata.name", &setting.config_map));
            let sent = self.state.sent(&Kind::CONFIG_MAP).map(Json::json).filter(|it| it.name() == setting.config_map);
            let all = sent.chain(live.clone().unwrap_or_default());
            let texts = Vec::from_iter(all.flat_map(|it| it["data"].entries()).map(|(_, text)| text.text()));
            if texts.iter().any(|text| text.contains(&setting.holds)) {
                return None;
            }
            // A snapshot holds a ConfigMap's keys alone.
            if live.is_err() || !texts.is_empty() && texts.iter().all(|text| text.is_empty()) {
                finding = finding.doubt_because(Doubt::PartialView, format!("{} would allow it", setting.holds));
            }
        }
        Some(finding)
    }

    fn of_driver(&self, class: &Value, driver: &str) -> Known<Option<Finding>> {
        let needed = Needed { kind: &CSI_DRIVER, namespace: None, name: driver };
        if self.state.sent_object(&CSI_DRIVER, None, driver).is_some() || self.needs.is_provided(needed) {
            return Ok(None);
        }
        let (object, nodes) =
            (self.needs.look_up(self.claim.step, self.state, needed), self.needs.facts.list(&CSI_NODE, None));
        let is_declared = matches!(object?, Presence::Present(_));
        let is_registered = |nodes: &[Value]| {
            nodes.iter().flat_map(|node| node["spec"]["drivers"].items()).any(|it| it["name"] == driver)
        };
        if is_declared && nodes.is_err() || is_registered(nodes?) || self.has_provisioned(driver) {
            return Ok(None);
        }
        let state = if is_declared { "which runs on no node" } else { "which is not in the cluster" };
        let message = format!("StorageClass {} needs the CSI driver {driver}, {state}", class.name());
        let named = class["provisioner"].text();
        let finding = Finding::new(ID, needed.cause(), message)
            .evidence([format!("no CSINode lists {driver}")])
            .evidence((named != driver).then(|| format!("Kubernetes hands the work of {named} to that driver")))
            .fix(format!("Install the driver {driver}, or set storageClassName to a class that works."));
        Ok(Some(finding.doubt_if(is_declared || self.installs_a_provisioner(), Doubt::MayBeProvided)))
    }

    /// Whether a provisioner of this name, other than a CSI driver, has been at work.
    fn has_provisioned(&self, name: &str) -> bool {
        let volumes = self.needs.facts.list(&VOLUME, None).unwrap_or_default();
        volumes
            .iter()
            .any(|it| it.annotation("pv.kubernetes.io/provisioned-by") == Some(name) && it["spec"]["csi"].is_null())
    }

    fn is_running(&self, provisioner: &str) -> bool {
        let Some(image) = provisioners::limits_of(provisioner).and_then(|it| it.image.as_ref()) else { return false };
        let runs_it = |spec: &Value| pod::containers(spec).any(|it| Image::parse(it.value["image"].text()).is(image));
        let mut all = self.needs.facts.list(&Kind::DEPLOYMENT, None).unwrap_or_default().iter().map(|it| &it["spec"]);
        all.any(|spec| spec["replicas"] != 0 && runs_it(&spec["template"]["spec"]))
    }

    fn installs_a_provisioner(&self) -> bool {
        let comes_first = || self.needs.plan.earlier.iter().any(|object| STORAGE_CLASS.matches(&**object));
        self.may_create("", "persistentvolumes") || comes_first()
    }

    fn may_create(&self, group: &str, plural: &str) -> bool {
        self.needs.workload_that_may(self.claim.step, &Permission::new("create", group, plural, None), None).is_some()
    }

    fn no_default_class(&self) -> Known<Finding> {
        if let Some(earlier) = self.needs.plan.opaque_predecessor() {
            return Err(earlier.hides("the default StorageClass"));
        }
        let message = format!("{} names no StorageClass, and the cluster has no default one", self.claim.title());
        let finding = self.about_classes(Finding::new(ID, Cause::of("default-storage-class", &[]), message));
        let is_class = |what: &Provided| matches!(what, Provided::Object { kind, .. } if *kind == STORAGE_CLASS);
        let provision = self.needs.plan.provisions.iter().find(|provision| is_class(&provision.what));
        let hope = provision.map(|it| format!("{} makes a class, which may become the default", it.by));
        Ok(finding.doubt_for(Doubt::MayBeProvided, hope).fix(self.default_class_advice()))
    }

    /// Names no class that would fail the claim in its turn.
    fn default_class_advice(&self) -> String {
        let classes = self.state.list_known(&STORAGE_CLASS, None);
        let tried = classes.iter().map(|class| (class.name(), self.of_class(class).ok().flatten()));
        let Some((name, fault)) = tried.min_by_key(|(_, fault)| fault.is_some()) else {
            return "Install a provisioner with a default StorageClass, or add a PersistentVolume that fits."
                .to_owned();
        };
        let annotation = "storageclass.kubernetes.io/is-default-class=true";
        let command = format!("kubectl annotate storageclass {} {annotation}", shell_word(name));
        match fault {
            None => {
                format!("Set storageClassName, add a PersistentVolume that fits, or choose a default with `{command}`.")
            }
            Some(fault) => format!(
                "No class would serve it as it is: {}. {} Then name the class in the claim.",
                fault.message, fault.fix
            ),
        }
    }

    fn has_reserved_volume(&self) -> Known<bool> {
        let claim = &self.claim.object;
        let is_claim =
            |holder: &Value| holder["name"] == claim.name() && holder["namespace"].non_empty() == claim.namespace();
        Ok(self.state.list(&VOLUME, None)?.into_iter().any(|volume| is_claim(&volume["spec"]["claimRef"])))
    }

    /// Only the scheduler binds a claim that waits for its pod, and it never sees a pod that names its node.
    fn past_the_scheduler(&self, class: &str) -> Known<Option<Finding>> {
        let Claim { object, users, .. } = self.claim;
        let names_node = |user: &&Workload| user.spec()["nodeName"].non_empty().is_some();
        let is_placed = object["spec"]["volumeName"].non_empty().or(object.annotation(SELECTED_NODE)).is_some();
        if users.is_empty() || !users.iter().all(names_node) || is_placed || self.has_reserved_volume()? {
            return Ok(None);
        }
        let message = format!("{} never binds, because nodeName takes its pods past the scheduler", self.claim.title());
        let finding = Finding::new(ID, self.claim.cause(), message)
            .evidence([format!("StorageClass {class} has volumeBindingMode: WaitForFirstConsumer")])
            .fix("Replace nodeName with a nodeSelector on kubernetes.io/hostname.");
        Ok(Some(finding))
    }

    /// Argo CD starts no later wave until the claim is bound.
    fn has_no_pod_in_time(&self) -> bool {
        let plan = self.needs.plan;
        let own = plan.steps_for(&CLAIM, self.claim.object.namespace(), self.claim.object.name()).next();
        let awaited_after =
            own.filter(|_| plan.install.behaviour().is_controller).map_or(usize::MAX, |step| step.awaited_after);
        self.claim.users.iter().all(|user| user.step >= awaited_after)
    }

    /// Such a claim stays pending, which matters only to an installer that waits for it.
    fn no_consumer(&self, class: &str) -> Option<Finding> {
        let when = if self.claim.users.is_empty() { "" } else { " until a later sync wave" };
        let message = format!("the installer waits for {}, which no pod of the install uses{when}", self.claim.title());
        let finding = Finding::new(ID, self.claim.cause(), message)
            .evidence([format!("StorageClass {class} has volumeBindingMode: WaitForFirstConsumer")])
            .fix("Install the claim together with its pod, use a class that binds at once, or do not wait.");
        waits_for_claims(self.needs)
            .then_some(finding.doubt_if(self.needs.plan.has_custom_resources(), Doubt::MayBeProvided))
    }

    fn no_class(&self, name: &str) -> Finding {
        let cause = Cause::absent(&STORAGE_CLASS, None, name);
        let message = format!("{} needs StorageClass {name}, which does not exist", self.claim.title());
        self.about_classes(Finding::new(ID, cause, message))
            .fix("Create the class, or set storageClassName to one that exists.")
    }

    fn about_classes(&self, finding: Finding) -> Finding {
        let names = Vec::from_iter(self.state.list_known(&STORAGE_CLASS, None).into_iter().map(Json::name));
        let names = if names.is_empty() { "none".into() } else { text::list_some(names, 8) };
        let hope = self
            .may_create("storage.k8s.io", "storageclasses")
            .then_some("a pod of this install may create classes, and perhaps does");
        finding.doubt_for(Doubt::MayBeProvided, hope).evidence([format!("classes in the cluster: {names}")])
    }

    fn no_volume(&self) -> Finding {
        let claim = &self.claim.object;
        let wanted = match claim["spec"]["volumeName"].non_empty() {
            Some(name) => format!("PersistentVolume {name} cannot serve"),
            None => "no free PersistentVolume fits".to_owned(),
        };
        // The claims of one template lack volumes for one reason.
        let place = &self.claim.place;
        let cause = Cause::of("volume", &[claim.namespace().unwrap_or_default(), &place.kind, &place.name]);
        let message = format!("{wanted} {}, and no provisioner will make a volume for it", self.claim.title());
        let fix =
            "Add a PersistentVolume that fits in class, size, access mode and node, or use a class with a provisioner.";
        Finding::new(ID, cause, message).fix(fix)
    }
}
