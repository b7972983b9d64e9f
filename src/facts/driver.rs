//! The driver: runs pure stages, fetches what they asked for, and repeats until none asks for more.

use std::collections::HashSet;
use std::time::Duration;

use rayon::prelude::*;

use super::{Answer, Answers, Backend, Facts, Known, Query, Target};
use crate::base::progress;
use crate::k8s::schema::CustomSchemas;

/// Longer than any chain of lookups that a stage makes. What is still open then is unchecked.
const MAX_ROUNDS: usize = 24;

pub struct Driver {
    backend: Box<dyn Backend>,
    pub target: Target,
    pub custom_schemas: CustomSchemas,
    answers: Answers,
}

impl Driver {
    pub fn new(backend: Box<dyn Backend>) -> Self {
        Self {
            target: backend.target(),
            backend,
            custom_schemas: CustomSchemas::default(),
            answers: Answers::default(),
        }
    }

    /// The result of a stage once it has every fact that it reads.
    pub fn settle<T: Send>(&mut self, stage: impl Fn(&Facts) -> T + Sync) -> T {
        self.settle_each(&[()], |(), facts| stage(facts)).remove(0)
    }

    /// Like [`Self::settle`] for many inputs, which share their rounds of requests.
    pub fn settle_each<I: Sync, T: Send>(&mut self, inputs: &[I], stage: impl Fn(&I, &Facts) -> T + Sync) -> Vec<T> {
        let mut results: Vec<Option<T>> = inputs.iter().map(|_| None).collect();
        for round in 1..=MAX_ROUNDS {
            progress::show("checking");
            let at_hand = |query: &Query| self.backend.answer_at_once(query);
            // Stages differ too much in their cost to be handed out in runs.
            let open = results.par_iter_mut().zip(inputs).with_max_len(1).filter(|(result, _)| result.is_none());
            let asked: Vec<Query> = open
                .flat_map_iter(|(result, input)| {
                    let facts = Facts::new(&self.target, &self.custom_schemas, &self.answers, &at_hand);
                    *result = Some(stage(input, &facts)).filter(|_| !facts.is_waiting() || round == MAX_ROUNDS);
                    facts.into_unanswered()
                })
                .collect();
            if asked.is_empty() {
                break;
            }
            self.fetch(&asked);
        }
        results.into_iter().flatten().collect()
    }

    pub fn watch(&mut self) {
        self.backend.watch();
        self.answers = Answers::default();
    }

    /// Waits for a change, at most for `longest`. The stages that follow see the cluster as it is then.
    pub fn refresh(&mut self, longest: Duration) {
        self.backend.wait_for_change(longest);
        self.target.observed_at = jiff::Timestamp::now();
        self.answers = Answers::default();
    }

    /// Every query so far, with its answer.
    pub fn into_answers(self) -> Vec<(Query, Known<Answer>)> {
        self.answers.into_iter().map(|(query, answer)| (query, *answer)).collect()
    }

    fn fetch(&mut self, asked: &[Query]) {
        let mut seen = HashSet::new();
        let queries: Vec<Query> = asked.iter().filter(|query| seen.insert(*query)).cloned().collect();
        let answers = self.backend.answer(&queries);
        self.answers.extend(queries.into_iter().zip(answers.into_iter().map(Box::new)));
    }
}
