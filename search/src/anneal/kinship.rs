//! Which solutions are of one family, and which families a hunt avoids.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::{Error, Plan};

/// How much two legal solutions share, from 0 to 1, under whichever symmetry makes it most.
pub(super) type Likeness<S> = Arc<dyn Fn(&S, &S) -> f64 + Send + Sync>;

pub(super) struct Kinship<S> {
    pub(super) likeness: Likeness<S>,
    /// Solutions with this likeness or more are of one family.
    least: f64,
    avoided: Vec<S>,
}

impl<S: DeserializeOwned> Kinship<S> {
    pub(super) fn new(likeness: Likeness<S>, plan: &Plan) -> Result<Self, Error> {
        let avoided = plan.avoid.iter().map(|solution| solution.decode()).collect::<Result<_, _>>()?;
        Ok(Kinship { likeness, least: plan.number("kinship", 0.0..=1.0)?, avoided })
    }
}

impl<S> Kinship<S> {
    pub(super) fn are_kin(&self, a: &S, b: &S) -> bool {
        (self.likeness)(a, b) >= self.least
    }

    pub(super) fn avoids(&self, solution: &S) -> bool {
        self.avoided.iter().any(|avoided| self.are_kin(solution, avoided))
    }
}
