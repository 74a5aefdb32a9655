//! The specification's abstract operations, as methods of [`Value`](crate::Value), [`Object`](crate::Object) and
//! [`Vm`](crate::Vm).

mod convert;
mod describe;
mod iterator;
mod objects;
mod spread;

pub use self::convert::{MAX_SAFE_INTEGER, PreferredType};
pub use self::iterator::IteratorRecord;
pub use self::objects::PrototypeWalk;
