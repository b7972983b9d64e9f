//! The questions that decide whether an install's pods get their nodes, in the order that finds each cause once.

use super::Scene;
use crate::model::fit::{Board, Outcome, Role, Shortfall};
use crate::plan::workloads::Controller;
use crate::plan::{Phase, Step};

/// With more workloads, a failure names them all, because finding the few that cause it takes a search for each.
const MOST_TO_NARROW: usize = 40;

/// Each unlucky order that is tried places the whole install, so their number must not grow with it.
const MOST_ORDERS: usize = 200;

pub struct Trouble {
    pub shortfall: Shortfall,
    /// The demands that cause it together.
    pub parties: Vec<usize>,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    NoOrderWorks,
    /// Unless pods of a lower priority are evicted.
    NeedsPreemption,
    /// The search ran out before it found an order that works.
    Undecided,
    SomeOrdersFail,
}

struct Judge<'a> {
    scene: &'a Scene<'a>,
    board: Board<'a>,
    /// Demands of a trouble already found. Their consequences are not looked for.
    is_reported: Vec<bool>,
    orders_left: usize,
    troubles: Vec<Trouble>,
}

pub fn troubles(scene: &Scene) -> Vec<Trouble> {
    let all = 0..scene.demands.len();
    let board = Board::new(scene.cluster, scene.demands);
    let mut judge =
        Judge { scene, board, is_reported: vec![false; all.len()], orders_left: MOST_ORDERS, troubles: Vec::new() };
    let (finishing, lasting): (Vec<usize>, Vec<usize>) = all.partition(|&at| scene.applicants[at].finishes());

    let all_fit_at_once = judge.board.only_fills_up() && judge.board.packs(&judge.roles(|at| judge.whole(at)));
    if !all_fit_at_once {
        judge.place_in_parts(&lasting, &finishing);
    }
    judge.try_to_strand(judge.roles_of_main_phase());
    for &job in finishing.iter().filter(|&&job| step_of(scene, job).is_hook()) {
        judge.try_to_strand(judge.roles_around(job, scene.demands[job].wanted()));
    }
    judge.troubles
}

fn step_of<'a>(scene: &Scene<'a>, demand: usize) -> &'a Step {
    &scene.plan.steps[scene.applicants[demand].workload.step]
}

impl Judge<'_> {
    fn place_in_parts(&mut self, lasting: &[usize], finishing: &[usize]) {
        if !matches!(self.board.place(&self.roles_of_lasting(lasting)), Outcome::Placed) {
            lasting.iter().for_each(|&alone| _ = self.try_to_place(self.roles_of_lasting(&[alone])));
            while !self.try_to_place(self.roles_of_lasting(lasting)) {}
        }
        for &job in finishing {
            // A Job's pods can run one after another.
            let pods = self.scene.demands[job].wanted().min(1);
            self.try_to_place(self.roles_around(job, pods));
        }
    }

    fn roles(&self, role: impl Fn(usize) -> Role) -> Vec<Role> {
        (0..self.is_reported.len()).map(|at| if self.is_reported[at] { Role::Ignored } else { role(at) }).collect()
    }

    fn whole(&self, demand: usize) -> Role {
        Role::Places(self.scene.demands[demand].wanted())
    }

    /// Pods that run only before or after the rest.
    fn is_apart(&self, demand: usize) -> bool {
        let applicant = &self.scene.applicants[demand];
        applicant.workload.controller == Controller::CronJob
            || applicant.finishes() && step_of(self.scene, demand).is_hook()
    }

    fn roles_of_lasting(&self, chosen: &[usize]) -> Vec<Role> {
        self.roles(|at| match at {
            _ if chosen.contains(&at) => self.whole(at),
            _ if self.is_apart(at) => Role::Waits,
            _ => Role::Ignored,
        })
    }

    fn roles_of_main_phase(&self) -> Vec<Role> {
        self.roles(|at| if self.is_apart(at) { Role::Waits } else { self.whole(at) })
    }

    /// The job with what runs before it starts, and without what the installer sends only after it has finished.
    fn roles_around(&self, job: usize, pods: usize) -> Vec<Role> {
        let own = step_of(self.scene, job);
        self.roles(|at| {
            let other = step_of(self.scene, at);
            let is_earlier =
                other.awaited_after <= own.index || own.phase == Phase::PostHook && other.index < own.index;
            match at {
                _ if at == job => Role::Places(pods),
                _ if other.index >= own.awaited_after => Role::Waits,
                _ if is_earlier && !self.scene.applicants[at].finishes() => self.whole(at),
                _ => Role::Ignored,
            }
        })
    }

    /// Whether the pods can be placed. If not, it notes a trouble.
    fn try_to_place(&mut self, mut roles: Vec<Role>) -> bool {
        let (mut shortfall, mut certainty) = match self.board.place(&roles) {
            Outcome::Placed => return true,
            Outcome::Impossible(shortfall) => (shortfall, Certainty::NoOrderWorks),
            Outcome::Undecided(shortfall) => (shortfall, Certainty::Undecided),
        };
        if certainty == Certainty::NoOrderWorks && (2..=MOST_TO_NARROW).contains(&placing(&roles).len()) {
            for bystander in placing(&roles).into_iter().rev() {
                let role = std::mem::replace(&mut roles[bystander], Role::Ignored);
                match self.board.place(&roles) {
                    Outcome::Impossible(narrower) => shortfall = narrower,
                    _ => roles[bystander] = role,
                }
            }
        }
        let mut parties = placing(&roles);
        if certainty == Certainty::Undecided {
            parties = vec![shortfall.demand];
        } else if self.preemption_helps(&roles) {
            certainty = Certainty::NeedsPreemption;
        }
        self.note(Trouble { shortfall, parties, certainty });
        false
    }

    fn preemption_helps(&self, roles: &[Role]) -> bool {
        let Scene { plan, facts, cluster, applicants, demands } = self.scene;
        let priority = placing(roles).into_iter().filter_map(|at| applicants[at].preempts_below(plan, facts)).max();
        priority.is_some_and(|priority| {
            cluster.pods.iter().any(|pod| pod.footprint.priority < priority)
                && !matches!(Board::preempting(cluster, demands, priority).place(roles), Outcome::Impossible(_))
        })
    }

    fn try_to_strand(&mut self, roles: Vec<Role>) {
        if let Some(shortfall) = self.board.strand(&roles, &mut self.orders_left) {
            self.note(Trouble { parties: vec![shortfall.demand], shortfall, certainty: Certainty::SomeOrdersFail });
        }
    }

    fn note(&mut self, trouble: Trouble) {
        trouble.parties.iter().for_each(|&party| self.is_reported[party] = true);
        self.troubles.push(trouble);
    }
}

fn placing(roles: &[Role]) -> Vec<usize> {
    (0..roles.len()).filter(|&at| matches!(roles[at], Role::Places(_))).collect()
}
