//! Adds up the demands on one entry of one quota.

use std::collections::BTreeSet;

use super::demand::{self, Demand, Load, Pace};
use super::row::{Row, Sums};
use super::{ID, cause};
use crate::base::finding::{Doubt, Finding, Findings};
use crate::base::json::Json;
use crate::base::text::shell_word;
use crate::facts::Known;
use crate::k8s::quantity::{Quantity, Resources};
use crate::plan::Phase;
use crate::plan::needs::{Needs, Revision};

const MOST_LISTED: usize = 8;

pub fn check(needs: &Needs, quota: &Revision, demands: &[Demand], findings: &mut Findings) {
    for (entry, hard) in Resources::of(&quota.object["spec"]["hard"]).iter() {
        let rows: Vec<Row> = demands.iter().filter_map(|demand| Row::of(demand, quota.object, entry)).collect();
        let Some(used) = findings.known(ID, used(needs, quota, entry, &rows)) else { continue };
        let at_most = rows.iter().fold(used, |sum, row| sum + row.new + row.each);
        if at_most > hard {
            let ledger = Ledger { needs, quota, entry, hard, used, rows: &rows, sums: Sums::of(&rows) };
            findings.found.extend(ledger.gravest_fault());
        }
    }
}

/// What the quota's controller has counted, or will count for a quota that is new.
fn used(needs: &Needs, quota: &Revision, entry: &str, rows: &[Row]) -> Known<Quantity> {
    if let Some(counted) = quota.live.and_then(|live| Quantity::of(&live["status"]["used"][entry])) {
        return Ok(counted);
    }
    let mut used = Quantity::ZERO;
    for kind in rows.iter().map(|row| &row.demand.new.kind).collect::<BTreeSet<_>>() {
        let live = match needs.facts.list(kind, quota.object.namespace()) {
            // What the install asks for may be too much by itself.
            Err(_) if quota.live.is_none() => &[],
            live => live?,
        };
        live.iter().for_each(|object| used += Load::of(needs, object).total(quota.object, entry));
    }
    Ok(used)
}

struct Ledger<'a> {
    needs: &'a Needs<'a>,
    quota: &'a Revision<'a>,
    entry: &'a str,
    hard: Quantity,
    used: Quantity,
    rows: &'a [Row<'a>],
    sums: Sums<'a>,
}

impl Ledger<'_> {
    fn gravest_fault(&self) -> Option<Finding> {
        let held = self.rows.iter().filter(|row| row.demand.is_held_to(self.quota));
        let faults = held.filter_map(|row| Some((row, self.fault(row, &[])?.severity())));
        let (row, _) = faults.max_by_key(|(_, severity)| *severity)?;
        let is_ahead = |other: &&Row| other.demand.step.index < row.demand.moment() && !std::ptr::eq(*other, row);
        let others = self.rows.iter().filter(is_ahead).filter(|other| holds_its_share(other.demand, row.demand));
        self.fault(row, &Vec::from_iter(others))
    }

    /// `to_name` are the other rows that the finding lists.
    fn fault(&self, row: &Row, to_name: &[&Row]) -> Option<Finding> {
        let demand = row.demand;
        if row.new.is_zero() || row.peak() <= Quantity::ZERO {
            return None;
        }
        let own = row.peak() - self.given_back(demand);
        let need = own + self.sums.ahead_of(row, |other| holds_its_share(other.demand, demand));
        if self.used + need <= self.hard {
            return None;
        }
        // A pod that passes, or one that surges, may be through before its rivals take their share.
        let is_rival = |other: &Row| other.grows() && is_alongside(other.demand, demand);
        let alone = own + self.sums.ahead_of(row, |other| holds_its_share(other.demand, demand) && !is_rival(other));
        let is_a_race = demand.pace != Pace::Replaces && self.used + alone <= self.hard;
        let race = is_a_race.then(|| format!("{} fits only if it gets ahead of the other pods", demand.title));
        let may_stay = demand.pace == Pace::Surges { is_certain: false };
        let unseen = may_stay.then(|| format!("a snapshot does not show whether the pods of {} change", demand.title));
        let finding = self.report(row, to_name, need).doubt_for(Doubt::Timing, race);
        let finding = finding.doubt_for(Doubt::PartialView, unseen).doubt(self.needs.plan.doubt_of_record(demand.step));
        Some(demand.at_stake(self.needs, self.quota, finding))
    }

    /// Helm deletes what an upgrade drops after it has sent the rest, so only controllers gain by it.
    fn given_back(&self, demand: &Demand) -> Quantity {
        let is_deleted =
            if demand.is_sent() { demand.step.phase > Phase::Main } else { demand.step.phase >= Phase::Main };
        let dropped = self
            .needs
            .plan
            .pruning
            .objects
            .iter()
            .filter(|live| is_deleted && live.namespace() == self.quota.object.namespace());
        let loads = dropped
            .flat_map(|live| [Ok(Load::of(self.needs, live)), demand::running_pods(self.needs, demand.step, live)]);
        loads.flatten().fold(Quantity::ZERO, |sum, load| sum + load.total(self.quota.object, self.entry))
    }

    fn report(&self, row: &Row, others: &[&Row], need: Quantity) -> Finding {
        let Self { entry, hard, used, .. } = *self;
        let show = |amount: Quantity| amount.display(entry);
        let (name, namespace) = (self.quota.object.name(), self.quota.object.namespace().unwrap_or_default());
        let left = show((hard - used).max(Quantity::ZERO));
        let message = format!(
            "ResourceQuota {name} has {left} of {entry} left in namespace {namespace}, and the install needs {}",
            show(need)
        );
        let shares = others.iter().map(|other| (*other, other.lasting())).chain([(row, row.peak())]);
        let mut shares: Vec<_> = shares.filter(|(_, amount)| *amount > Quantity::ZERO).collect();
        shares.sort_by_key(|(_, amount)| std::cmp::Reverse(*amount));
        let lines = shares.iter().take(MOST_LISTED).map(|(share, amount)| {
            format!("{}: {} of {entry}{}", share.demand.title, show(*amount), self.detail(share))
        });
        let patch = serde_json::json!({"spec": {"hard": {entry: (used + need).exact()}}}).to_string();
        let command = format!(
            "kubectl patch resourcequota {} -n {} -p {}",
            shell_word(name),
            shell_word(namespace),
            shell_word(&patch)
        );
        let other_way = match row.demand.pace {
            Pace::Surges { .. } => "Let the rollout stop an old pod first (maxSurge: 0, maxUnavailable: 1)",
            _ => "Ask for less",
        };
        Finding::new(ID, cause(namespace, name), message)
            .evidence([format!("{entry}: {} of {} used", show(used), show(hard))])
            .evidence(lines)
            .fix(format!("{other_way}, or have the quota raised: `{command}`."))
            .places(shares.iter().filter_map(|(share, _)| share.demand.step.place()))
            .related(self.quota.place())
    }

    fn detail(&self, row: &Row) -> String {
        let (count, each) = (row.demand.new.count, row.each.display(self.entry));
        match row.demand.pace {
            Pace::Surges { .. } => ", as it starts a new pod before it stops an old one".to_owned(),
            Pace::Replaces if !row.old.is_zero() => {
                format!(", beyond the {} that it gives back", row.old.display(self.entry))
            }
            Pace::Replaces if count > 1 => format!(" ({count} times {each})"),
            _ => String::new(),
        }
    }
}

/// Whether `other`, which was sent earlier, holds its share when `demand` must fit.
fn holds_its_share(other: &Demand, demand: &Demand) -> bool {
    let is_gone = other.is_deleted_on_success() && other.step.phase < demand.step.phase;
    let has_come = !demand.is_sent() || !is_alongside(other, demand);
    has_come && !is_gone
}

/// Whether nothing makes `demand` wait for `other`'s controller.
fn is_alongside(other: &Demand, demand: &Demand) -> bool {
    !other.is_sent() && other.step.phase == demand.step.phase && other.step.awaited_after > demand.step.index
}
