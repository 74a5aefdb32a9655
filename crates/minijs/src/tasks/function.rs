//! Rust's async closures as functions that return promises.

use crate::convert::for_each_tuple;
use crate::function::FUNCTION;
use crate::{AsyncContext, Call, Context, Error, Fallible, FromJs, IntoJs, Result, Value};
use std::fmt::Display;
use std::pin::Pin;
use std::rc::Rc;

type Started<T> = Result<Pin<Box<dyn Future<Output = T>>>>;

/// An async closure or function of up to eight parameters that are [`FromJs`], which may follow an [`AsyncContext`].
pub trait AsyncHostFunction<Parameters>: 'static {
    /// What its future gives.
    type Output: 'static;

    /// How many arguments it takes.
    const LENGTH: usize;

    /// Converts the arguments, and gives the future of a call with them.
    fn start(function: Rc<Self>, context: &mut Context, call: &Call) -> Started<Self::Output>;
}

macro_rules! async_host_function {
    ($($parameter:ident $index:tt),*) => {
        async_host_function!(@with ($($parameter,)*), [], $($parameter $index),*);
        async_host_function!(@with fn(AsyncContext, ($($parameter,)*)), [engine: AsyncContext], $($parameter $index),*);
    };
    (@with $marker:ty, [$($engine:ident: $handle:ty)?], $($parameter:ident $index:tt),*) => {
        impl<Body, Output: 'static, $($parameter: FromJs + 'static),*> AsyncHostFunction<$marker> for Body
        where
            Body: AsyncFn($($handle,)? $($parameter),*) -> Output + 'static,
        {
            type Output = Output;

            const LENGTH: usize = <[usize]>::len(&[$($index),*]);

            fn start(function: Rc<Self>, _context: &mut Context, _call: &Call) -> Started<Output> {
                let _arguments = ($(_call.argument::<$parameter>(_context, $index)?,)*);
                $(let $engine = _context.async_context();)?
                Ok(Box::pin(async move { (*function)($($engine,)? $(_arguments.$index),*).await }))
            }
        }
    };
}
for_each_tuple!(async_host_function);

impl<P, F, T: 'static, E: Display + 'static> AsyncHostFunction<P> for Fallible<F>
where
    F: AsyncHostFunction<P, Output = Result<T, E>>,
{
    type Output = Result<T>;

    const LENGTH: usize = F::LENGTH;

    fn start(function: Rc<Self>, context: &mut Context, call: &Call) -> Started<Result<T>> {
        let future = F::start(function.0.clone(), context, call)?;
        Ok(Box::pin(async { future.await.map_err(Error::other) }))
    }
}

impl Context {
    /// A function that converts its arguments, starts `body` as a [task](Context::spawn), and returns the promise of
    /// its result. An `Err`, or an argument that does not convert, rejects that.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// # tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(async {
    /// let mut engine = minijs::Engine::new();
    /// let sleep = engine.new_async_function("sleep", async |ms: u64| tokio::time::sleep(Duration::from_millis(ms)).await)?;
    /// engine.set_global("sleep", sleep)?;
    /// let promise = engine.eval("sleep(5).then(() => 'awake')")?;
    /// assert_eq!(engine.resolve_async::<String>(&promise).await?, "awake");
    /// # Ok::<(), minijs::Error>(()) }).unwrap();
    /// ```
    pub fn new_async_function<P, F>(&mut self, name: &str, body: F) -> Result<Value>
    where
        F: AsyncHostFunction<P, Output: IntoJs>,
    {
        let body = Rc::new(body);
        self.new_host_function(&FUNCTION, name, F::LENGTH, Box::new(move |context, call| context.start(&body, call)))
    }

    /// The promise of one call of an async function.
    pub(crate) fn start<P, F>(&mut self, function: &Rc<F>, call: &Call) -> Result<Value>
    where
        F: AsyncHostFunction<P, Output: IntoJs>,
    {
        match F::start(function.clone(), self, call) {
            Ok(future) => {
                // The task counts only the pointer.
                let memory = self.reserve_memory(size_of_val(&*future))?;
                self.spawn(async move {
                    let _memory = memory;
                    future.await
                })
            }
            Err(error) => {
                let (promise, resolver) = self.new_promise()?;
                resolver.settle(self, Err::<(), _>(error)).map(|()| promise)
            }
        }
    }
}
