//! Rust closures as methods.

use super::instance::{borrow, borrow_mut, data_of};
use crate::convert::for_each_tuple;
use crate::{Call, Context, Error, Fallible, FromJs, HostClass, Instance, Result};
use std::fmt::Display;

/// A closure or a Rust method that takes a `&T`, a `&mut T` or an [`Instance<T>`]; then a `&mut Context`, if it wants
/// one; and then up to eight parameters that are [`FromJs`]. Its result cannot borrow from the `T`.
pub trait HostMethod<T, Parameters>: 'static {
    /// What it returns.
    type Output;

    /// How many arguments it takes.
    const LENGTH: usize;

    /// Converts the receiver and the arguments, and calls it.
    fn invoke(&self, context: &mut Context, call: &Call) -> Result<Self::Output>;
}

macro_rules! host_method {
    ($($parameter:ident $index:tt),*) => {
        host_method!(@receiver &T, data_of::<T>, |data| &*borrow(&data)?; $($parameter $index),*);
        host_method!(@receiver &mut T, data_of::<T>, |data| &mut *borrow_mut(&data)?; $($parameter $index),*);
        host_method!(@receiver Instance<T>, Instance::from_js, |instance| instance; $($parameter $index),*);
    };
    (@receiver $receiver:ty, $find:expr, |$found:ident| $this:expr; $($rest:tt)*) => {
        host_method!(@implement $receiver, $find, |$found| $this; context; $($rest)*);
        host_method!(@implement $receiver, $find, |$found| $this; context, context: &mut Context; $($rest)*);
    };
    (
        @implement $receiver:ty, $find:expr, |$found:ident| $this:expr; $context:ident $(, $lent:ident: $lent_type:ty)?;
        $($parameter:ident $index:tt),*
    ) => {
        impl<T: HostClass, Body, Output, $($parameter: FromJs),*>
            HostMethod<T, fn($receiver, $($lent_type,)? ($($parameter,)*))> for Body
        where
            Body: Fn($receiver, $($lent_type,)? $($parameter),*) -> Output + 'static,
        {
            type Output = Output;

            const LENGTH: usize = <[usize]>::len(&[$($index),*]);

            fn invoke(&self, $context: &mut Context, call: &Call) -> Result<Output> {
                let $found = $find($context, call.this())?;
                // Converting can run scripts, so the data is borrowed only afterwards.
                let _arguments = ($(call.argument::<$parameter>($context, $index)?,)*);
                Ok(self($this, $($lent,)? $(_arguments.$index),*))
            }
        }
    };
}
for_each_tuple!(host_method);

impl<T, P, F, Output, E: Display + 'static> HostMethod<T, P> for Fallible<F>
where
    F: HostMethod<T, P, Output = Result<Output, E>>,
{
    type Output = Result<Output>;

    const LENGTH: usize = F::LENGTH;

    fn invoke(&self, context: &mut Context, call: &Call) -> Result<Result<Output>> {
        Ok(self.0.invoke(context, call)?.map_err(Error::other))
    }
}
