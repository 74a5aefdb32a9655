//! d8's `testRunner`, by which a test's harness says that the run must not end yet.

use super::{Host, define, namespace};
use minijs::{Call, Context, Error, Result, Type, Value};
use std::rc::Rc;

pub fn install(context: &mut Context, host: &Rc<Host>, global: &Value) -> Result<()> {
    let runner = namespace(context, global, "testRunner")?;
    define(context, host, &runner, "waitUntilDone", |context, host, call| {
        notify_done(context, host, call)?;
        let error = call.argument(context, 0)?;
        host.unfinished.borrow_mut().push(error);
        Ok(())
    })?;
    define(context, host, &runner, "notifyDone", notify_done)
}

fn notify_done(context: &mut Context, host: &Rc<Host>, call: &Call) -> Result<()> {
    let error: Value = call.argument(context, 0)?;
    let mut unfinished = host.unfinished.borrow_mut();
    for index in 0..unfinished.len() {
        if unfinished[index].same_value(context, &error)? {
            unfinished.remove(index);
            break;
        }
    }
    Ok(())
}

impl Host {
    /// Fails if `waitUntilDone(error)` has had no `notifyDone(error)`, with that error if there is one.
    pub fn check_finished(&self, context: &mut Context) -> Result<()> {
        let first = self.unfinished.borrow().first().cloned();
        match first {
            None => Ok(()),
            Some(error) if error.type_of() == Type::Undefined => {
                Err(Error::new("the test never finished: nothing is left that could call testRunner.notifyDone()"))
            }
            Some(error) => Err(context.throw(&error)),
        }
    }
}
