//! The back ends that answer queries. The only network code is here.

pub mod built_in;
pub mod dump;
pub mod host_root;
pub mod live;
pub mod probe;
pub mod snapshot;
pub mod store;

use crate::facts::{Answer, Known, Query, Target};

pub trait Backend: Send + Sync {
    fn target(&self) -> Target;

    /// One answer for each query, in the same order.
    fn answer(&self, queries: &[Query]) -> Vec<Known<Answer>>;
}
