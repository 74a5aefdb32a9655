//! Makes a failing program as small as it can be while it still fails.

use crate::tree::{Node, Program};

/// Replaces nodes, outermost first, by simpler ones for which `still_fails` holds, until none can be.
pub fn shrink(mut program: Program, still_fails: &mut dyn FnMut(&Program) -> bool) -> Program {
    while shrink_children(&mut program, &mut Vec::new(), still_fails) {}
    program
}

fn shrink_children(
    program: &mut Program,
    path: &mut Vec<usize>,
    still_fails: &mut dyn FnMut(&Program) -> bool,
) -> bool {
    let mut shrunk = false;
    // Backwards, so that uses go before the definitions that they need.
    for index in (0..program.root.at_mut(path).children().count()).rev() {
        path.push(index);
        while simplify(program, path, still_fails) {
            shrunk = true;
        }
        shrunk |= shrink_children(program, path, still_fails);
        path.pop();
    }
    shrunk
}

fn simplify(program: &mut Program, path: &[usize], still_fails: &mut dyn FnMut(&Program) -> bool) -> bool {
    let original = program.root.at_mut(path).clone();
    let length = original.to_string().len();
    let simplest = Node::leaf(original.sort, original.sort.simplest());
    let inner = original.children().filter(|child| child.sort == original.sort && !child.to_string().is_empty());
    for candidate in [&simplest].into_iter().chain(inner).filter(|candidate| candidate.to_string().len() < length) {
        *program.root.at_mut(path) = candidate.clone();
        if still_fails(program) {
            return true;
        }
    }
    *program.root.at_mut(path) = original;
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::{Size, generate};

    #[test]
    fn only_what_the_failure_needs_is_kept() {
        let mut fails = |program: &Program| program.root.to_string().contains("Math.imul");
        let program = (0..).map(|seed| generate(seed, Size::Full)).find(|program| fails(program)).unwrap();
        let before = program.root.to_string();
        let after = shrink(program, &mut fails).root.to_string();
        assert!(after.contains("Math.imul"));
        assert!(after.len() * 4 < before.len(), "{after}");
    }
}
