//! Child processes.

use super::Descriptor;

pub use super::native::children::*;

/// What one of a child's descriptors is connected to.
#[derive(Clone, Copy)]
pub enum Connection {
    Nothing,
    Pipe,
    File(Descriptor),
}

/// What a `Command` cannot say on every system.
pub struct Setup {
    #[cfg_attr(windows, expect(dead_code, reason = "it is always the program's name there"))]
    pub first_argument: String,
    /// By the child's descriptor. There are at least three.
    pub connections: Vec<Connection>,
    pub is_detached: bool,
    /// Whether the arguments are passed without quoting. Only Windows quotes them.
    #[cfg_attr(unix, expect(dead_code))]
    pub is_verbatim: bool,
    pub user: Option<u32>,
    pub group: Option<u32>,
}

pub struct Child {
    pub id: u32,
    /// Our end of each connection that is a pipe. It does not block.
    pub pipes: Vec<Option<Descriptor>>,
}

pub enum Ending {
    Exited(i32),
    Signalled(i32),
}
