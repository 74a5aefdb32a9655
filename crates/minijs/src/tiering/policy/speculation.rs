//! How much a function's next code may assume. The more often its code has been thrown away, the less.
//!
//! A *soft* exit is taken at a site that had never run. It shows no assumption to be wrong, so it is counted apart.

use minijs_heap::Gc;
use minijs_object::Template;
use minijs_turbo::{Request, Speculation};

use super::Optimizer;

/// After this many soft exits, the sites that have never run get generic code in place of an exit.
const MAX_SOFT_EXITS: u16 = 10;
/// The same for OSR code. A script leaves the code of each of its loops at the next, which is no reason to compile
/// those blindly.
const MAX_SOFT_EXITS_FOR_OSR: u16 = 200;
/// After this many failed assumptions, the properties of dictionaries are no longer taken for constants.
const MAX_FAILURES_WITH_DICTIONARIES: u16 = 6;
/// After this many, a function's code makes no assumption at all.
const MAX_FAILURES: u16 = 60;

impl Optimizer {
    pub(in crate::tiering) fn speculation_for(&self, request: &Request) -> Speculation {
        let template = request.feedback.template;
        let max_soft_exits = if request.start.pc().is_some() { MAX_SOFT_EXITS_FOR_OSR } else { MAX_SOFT_EXITS };
        if failed_assumptions(template) >= MAX_FAILURES {
            Speculation::None
        } else if self.tuning.always_optimize || template.tier.soft_exits.get() >= max_soft_exits {
            Speculation::WhereSeen
        } else {
            Speculation::Full
        }
    }
}

pub(in crate::tiering) fn trusts_dictionaries(template: Gc<Template>) -> bool {
    failed_assumptions(template) < MAX_FAILURES_WITH_DICTIONARIES
}

fn failed_assumptions(template: Gc<Template>) -> u16 {
    template.tier.invalidations.get().saturating_sub(template.tier.soft_exits.get())
}
