//! A generated program: text, with the parts that may be removed or replaced marked as nodes.

use std::fmt;

/// What a node stands for. Any node can take the place of another of its sort.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Sort {
    Statement,
    /// A number, or something that `+` treats as one.
    Number,
    Condition,
    Text,
    /// A property key that is safe to store to: it cannot make an array long.
    Index,
    BigInt,
    Any,
}

impl Sort {
    /// The simplest text of this sort.
    pub fn simplest(self) -> &'static str {
        match self {
            Sort::Statement => "",
            Sort::Number | Sort::Index | Sort::Any => "0",
            Sort::Condition => "true",
            Sort::Text => "''",
            Sort::BigInt => "0n",
        }
    }
}

#[derive(Clone, PartialEq, Debug)]
pub enum Part {
    Text(String),
    Node(Node),
}

#[derive(Clone, PartialEq, Debug)]
pub struct Node {
    pub sort: Sort,
    pub parts: Vec<Part>,
}

impl Node {
    pub fn leaf(sort: Sort, text: impl Into<String>) -> Node {
        Node { sort, parts: vec![Part::Text(text.into())] }
    }

    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.parts.iter().filter_map(|part| match part {
            Part::Node(node) => Some(node),
            Part::Text(_) => None,
        })
    }

    /// The node reached by taking, at each level, the child with the next index in `path`.
    pub fn at_mut(&mut self, path: &[usize]) -> &mut Node {
        let Some((&index, rest)) = path.split_first() else { return self };
        let mut children = self.parts.iter_mut().filter_map(|part| match part {
            Part::Node(node) => Some(node),
            Part::Text(_) => None,
        });
        children.nth(index).expect("a path names existing children").at_mut(rest)
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in &self.parts {
            match part {
                Part::Text(text) => f.write_str(text)?,
                Part::Node(node) if node.sort == Sort::Statement => {
                    let text = node.to_string();
                    if !text.is_empty() {
                        writeln!(f, "{text}")?;
                    }
                }
                Part::Node(node) => node.fmt(f)?,
            }
        }
        Ok(())
    }
}

/// A script that prints one line, which starts with its seed.
#[derive(Clone)]
pub struct Program {
    pub seed: u64,
    pub root: Node,
    /// Whether it breaks assumptions about the built-ins, which slows every later program in the same process.
    pub tampers: bool,
}

impl Program {
    pub fn file_name(&self) -> String {
        format!("program-{}.js", self.seed)
    }
}
