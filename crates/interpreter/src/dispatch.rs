//! The dispatch loop.
//!
//! Its state is the four words of a [`Machine`], which stay in machine registers because every method that takes one is
//! inlined. Whatever runs out of line is given values, or finds the frame through `vm.top_frame`.

use minijs_bytecode::{Pc, Reg};
use minijs_heap::Gc;
use minijs_object::{Closure, Context, Feedback, PropertyCell, Vm};

use crate::control::{self, Next};
use crate::frame::InterpretedFrame;
use crate::operations::prelude::*;
use crate::operations::{Site, with_operations};

/// The running activation. `registers` are those of a frame of `feedback`'s function, and `ip` is in that function.
struct Machine<'vm> {
    vm: &'vm mut Vm,
    ip: *const Instruction,
    registers: *mut Value,
    feedback: Gc<Feedback>,
}

macro_rules! dispatch {
    (
        { $machine:ident; $($own:tt)* } |$vm:ident, $at:ident|
        values { $($value:ident { $($value_field:ident),* } ($($value_use:ident),*) => $value_result:expr;)* }
        effects { $($effect:ident { $($effect_field:ident),* } ($($effect_use:ident),*) => $effect_result:expr;)* }
        branches { $($branch:ident { $($branch_field:ident),* } ($($branch_use:ident),*) => $condition:expr;)* }
        windows { $($window:ident { $($window_field:ident),* } ($slice:ident: $size:ident + $extra:literal) => $window_result:expr;)* }
    ) => {
        match *$machine.instruction() {
            $(Instruction::$value { dst, $($value_field,)* $($value_use,)* .. } => {
                $(let $value_use = $machine.get($value_use);)*
                let ($at, $vm) = ($machine.site(), &mut *$machine.vm);
                let result: JsResult<Value> = $value_result;
                $machine.put(dst, result?)
            })*
            $(Instruction::$effect { $($effect_field,)* $($effect_use,)* } => {
                $(let $effect_use = $machine.get($effect_use);)*
                let ($at, $vm) = ($machine.site(), &mut *$machine.vm);
                let result: JsResult<()> = $effect_result;
                result?;
                $machine.advance()
            })*
            $(Instruction::$branch { when, target, $($branch_field,)* $($branch_use,)* } => {
                $(let $branch_use = $machine.get($branch_use);)*
                let ($at, $vm) = ($machine.site(), &mut *$machine.vm);
                let condition = $condition?;
                $machine.branch(condition == when, target)
            })*
            $(Instruction::$window { dst, base, $size, $($window_field,)* } => {
                let $slice = $machine.window(base, usize::from($size) + $extra);
                let ($at, $vm) = ($machine.site(), &mut *$machine.vm);
                let result: JsResult<Value> = $window_result;
                $machine.put(dst, result?)
            })*
            $($own)*
        }
    };
}

/// Runs `vm.top_frame` from its pc, until a frame that was entered from outside this loop is done, or a loop is hot.
///
/// # Safety
/// `vm.top_frame` is the topmost interpreted frame, and its live registers hold what its pc expects.
pub(crate) unsafe fn run(vm: &mut Vm) -> Value {
    let mut machine = Machine::at_top_frame(vm);
    loop {
        if let Ok(result) = run_until_throw(&mut machine) {
            return result;
        }
        let frame = machine.publish();
        match control::unwind(machine.vm, frame) {
            Next::Exit(result) => return result,
            Next::TopFrame => machine.load_top_frame(),
        }
    }
}

#[inline(always)]
#[allow(unused_variables, reason = "not every entry of the table needs the engine and the site")]
fn run_until_throw(m: &mut Machine) -> JsResult<Value> {
    // Goes on where an out-of-line step says.
    macro_rules! follow {
        ($next:expr) => {
            match $next {
                Next::Exit(result) => return Ok(result),
                Next::TopFrame => {
                    m.load_top_frame();
                    continue;
                }
            }
        };
    }
    loop {
        with_operations!(dispatch! { m;
            Instruction::Move { dst, src } => m.put(dst, m.get(src)),
            Instruction::LoadInt { dst, value } => m.put(dst, Value::int32(value)),
            Instruction::LoadConst { dst, constant } => m.put(dst, *m.site().constant(constant)),
            Instruction::LoadUndefined { dst } => m.put(dst, Value::UNDEFINED),
            Instruction::LoadNull { dst } => m.put(dst, Value::NULL),
            Instruction::LoadTrue { dst } => m.put(dst, Value::TRUE),
            Instruction::LoadFalse { dst } => m.put(dst, Value::FALSE),
            Instruction::LoadHole { dst } => m.put(dst, Value::HOLE),
            Instruction::LoadSlot { dst, context, depth, slot } | Instruction::LoadImmutableSlot { dst, context, depth, slot } => {
                m.load_slot(dst, context, depth, slot)
            }
            Instruction::StoreSlot { value, context, depth, slot } => m.store_slot(value, context, depth, slot),
            Instruction::LoadCell { dst, cell } => m.put(dst, m.cell::<PropertyCell>(cell).get()),

            Instruction::Jump { target } => m.jump(target),
            Instruction::JumpIfTrue { src, target } => m.branch(is_truthy(m.get(src)), target),
            Instruction::JumpIfFalse { src, target } => m.branch(!is_truthy(m.get(src)), target),
            Instruction::JumpIfUndefined { when, src, target } => m.branch(m.get(src).is_undefined() == when, target),
            Instruction::JumpIfNull { when, src, target } => m.branch(m.get(src).is_null() == when, target),
            Instruction::JumpIfNullish { when, src, target } => m.branch(m.get(src).is_nullish() == when, target),
            Instruction::JumpIfHole { when, src, target } => m.branch(m.get(src).is_hole() == when, target),
            Instruction::Switch { src, table } => m.switch(src, table),
            Instruction::JumpLoop { target, .. } => {
                if m.feedback.back_edges.tick() || m.vm.is_stack_check_due() {
                    std::hint::cold_path();
                    let frame = m.publish();
                    follow!(control::back_edge(m.vm, frame, target));
                }
                m.jump(target)
            }

            Instruction::Call { dst, base, argc, site } => m.call(dst, base, argc.into(), site)?,
            Instruction::Construct { dst, base, argc, site } => m.construct(dst, base, argc.into(), site)?,
            Instruction::Return { src } => match m.try_return(m.get(src)) {
                None => {}
                Some((frame, result)) if frame.is_entry() => return Ok(result),
                Some((frame, result)) => follow!(control::leave(m.vm, frame, result)),
            },
            Instruction::Suspend { coroutine, value, point, .. } => {
                let (frame, coroutine, value) = (m.frame(), m.get(coroutine), m.get(value));
                follow!(crate::coroutine::suspend(m.vm, frame, coroutine, point, value))
            }

            Instruction::CreateArguments { dst } => {
                let argv = m.frame().argv();
                let object = create::arguments(m.vm, m.feedback, argv[0], &argv[2..]);
                m.put(dst, object)
            }
            Instruction::CreateMappedArguments { dst, context } => {
                let (context, argv) = (m.get(context), m.frame().argv());
                let object = create::mapped_arguments(m.vm, m.feedback, context, argv[0], &argv[2..]);
                m.put(dst, object)
            }
            Instruction::CreateRest { dst, start } => {
                let argv = m.frame().argv();
                let array = create::rest(m.vm, start, &argv[2..]);
                m.put(dst, array)
            }
        });
    }
}

/// The generator's guarantees make these accesses sound: operands are in range, and registers hold what their
/// instructions expect.
impl<'vm> Machine<'vm> {
    #[inline(always)]
    fn at_top_frame(vm: &'vm mut Vm) -> Self {
        // SAFETY: `run` and `Next::TopFrame` both promise an interpreted frame on top.
        let frame = unsafe { InterpretedFrame::top(vm) };
        Self { vm, ip: frame.instruction(), registers: frame.registers(), feedback: frame.feedback() }
    }

    #[inline(always)]
    fn load_top_frame(&mut self) {
        let top = Machine::at_top_frame(self.vm);
        (self.ip, self.registers, self.feedback) = (top.ip, top.registers, top.feedback);
    }

    #[inline(always)]
    fn frame(&self) -> InterpretedFrame {
        // SAFETY: these are a live frame's registers.
        unsafe { InterpretedFrame::around(self.registers) }
    }

    #[inline(always)]
    fn instruction(&self) -> &'vm Instruction {
        // SAFETY: control never leaves the function's instructions.
        unsafe { &*self.ip }
    }

    #[inline(always)]
    fn site(&self) -> Site {
        // SAFETY: by the machine's invariant.
        unsafe { Site::new(self.feedback, self.ip, Some(self.frame().head())) }
    }

    /// The frame, with its pc written down.
    #[inline(always)]
    fn publish(&self) -> InterpretedFrame {
        self.site().publish();
        self.frame()
    }

    #[inline(always)]
    fn get(&self, register: Reg) -> Value {
        // SAFETY: the register is in the frame, and is live since it is read.
        unsafe { *self.registers.add(register.index()) }
    }

    #[inline(always)]
    fn set(&mut self, register: Reg, value: Value) {
        // SAFETY: the register is in the frame.
        unsafe { *self.registers.add(register.index()) = value };
    }

    /// A register that always holds a `T`.
    #[inline(always)]
    fn cell<T>(&self, register: Reg) -> Gc<T> {
        // SAFETY: the instruction's operand is such a register.
        unsafe { Gc::from_address(self.get(register).bits() as usize) }
    }

    #[inline(always)]
    fn window(&self, base: Reg, length: usize) -> &'vm [Value] {
        // SAFETY: the window is in the frame, and only this activation writes it, after the instruction is done.
        unsafe { std::slice::from_raw_parts(self.registers.wrapping_add(base.index()), length) }
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.ip = self.ip.wrapping_add(1);
    }

    #[inline(always)]
    fn put(&mut self, dst: Reg, value: Value) {
        self.set(dst, value);
        self.advance()
    }

    #[inline(always)]
    fn finish(&mut self, dst: Reg, result: JsResult<Value>) -> JsResult<()> {
        self.put(dst, result?);
        Ok(())
    }

    #[inline(always)]
    fn jump(&mut self, target: Pc) {
        self.ip = self.feedback.instructions.wrapping_add(target as usize);
    }

    #[inline(always)]
    fn branch(&mut self, is_taken: bool, target: Pc) {
        if is_taken {
            // This keeps the choice a branch, which the processor can predict, and not a conditional move.
            std::hint::black_box(());
            self.jump(target)
        } else {
            self.advance()
        }
    }

    #[inline(always)]
    fn switch(&mut self, src: Reg, table: u32) {
        let value = self.get(src);
        // Adding zero turns negative zero into the zero that it equals.
        let case = value.as_int32().or_else(|| Value::number(value.as_double()? + 0.0).as_int32());
        match case.and_then(|case| self.feedback.bytecode().switch_tables[table as usize].target(case)) {
            Some(target) => self.jump(target),
            None => self.advance(),
        }
    }

    #[inline(always)]
    fn load_slot(&mut self, dst: Reg, context: Reg, depth: u16, slot: u32) {
        // SAFETY: the resolver found the slot at this depth.
        let value = unsafe { self.cell::<Context>(context).slot_unchecked(depth, slot).1.get() };
        self.put(dst, value)
    }

    #[inline(always)]
    fn store_slot(&mut self, value: Reg, context: Reg, depth: u16, slot: u32) {
        let context = self.cell::<Context>(context);
        // SAFETY: the resolver found the slot at this depth.
        let (owner, field) = unsafe { context.slot_unchecked(depth, slot) };
        field.set(owner, self.get(value));
        self.advance()
    }

    #[inline(always)]
    fn call(&mut self, dst: Reg, base: Reg, argc: usize, site: u32) -> JsResult<()> {
        let (at, argv) = (self.site(), self.window(base, argc + 2));
        let origin = at.publish();
        if let Some(closure) = argv[0].downcast::<Closure>() {
            at.call(site).record(self.feedback, argv[0], closure.template.into());
            if self.try_enter(closure, argv, Value::UNDEFINED) {
                return Ok(());
            }
            let result = self.enter(closure, argv, Value::UNDEFINED);
            return self.finish(dst, result);
        }
        let result = call::call(self.vm, origin, at.call(site), argv);
        self.finish(dst, result)
    }

    #[inline(always)]
    fn construct(&mut self, dst: Reg, base: Reg, argc: usize, site: u32) -> JsResult<()> {
        let (at, callee, new_target) = (self.site(), self.get(base), self.get(base.offset(1)));
        let origin = at.publish();
        let Some(closure) = callee.downcast::<Closure>().filter(|closure| closure.object.is_constructor()) else {
            let window = self.window(base, argc + 2);
            let result = call::construct(self.vm, origin, at.call(site), window);
            return self.finish(dst, result);
        };
        at.call(site).record(self.feedback, callee, closure.template.into());
        let receiver = call::allocate_receiver(self.vm, closure, new_target)?;
        self.set(base.offset(1), receiver);
        let argv = self.window(base, argc + 2);
        if self.try_enter(closure, argv, new_target) {
            return Ok(());
        }
        let result = self.enter(closure, argv, new_target)?;
        self.finish(dst, Ok(if result.is_object() { result } else { receiver }))
    }

    /// Calls a closure through its entry.
    #[inline(always)]
    fn enter(&mut self, closure: Gc<Closure>, argv: &[Value], new_target: Value) -> JsResult<Value> {
        // SAFETY: the window starts with this closure, and the frame keeps it alive.
        unsafe { self.vm.enter(closure.entry.get(), argv.as_ptr(), argv.len() - 2, new_target) }.into_result()
    }

    /// Goes on in a new frame for `closure`, unless something about the call needs the attention of its entry.
    #[inline(always)]
    fn try_enter(&mut self, closure: Gc<Closure>, argv: &[Value], new_target: Value) -> bool {
        if !self.vm.is_interpreted(&closure) {
            return false;
        }
        let Some(feedback) = closure.template.feedback.get() else { return false };
        if !self.vm.stack.has_room_for(InterpretedFrame::words(feedback))
            || self.vm.is_stack_check_due()
            || !feedback.calls.tick_unless_due()
        {
            return false;
        }
        // SAFETY: the frame fits, and the window outlives it.
        let frame = unsafe {
            let frame = InterpretedFrame::push(self.vm, feedback, argv, self.frame().head().as_ptr(), self.ip);
            frame.initialize_registers(feedback, closure, argv, new_target);
            frame
        };
        (self.ip, self.registers, self.feedback) = (feedback.instructions, frame.registers(), feedback);
        true
    }

    /// Returns to a `Call` or `Construct` of this loop, or else hands back the frame and its result.
    #[inline(always)]
    fn try_return(&mut self, result: Value) -> Option<(InterpretedFrame, Value)> {
        let frame = self.frame();
        // SAFETY: it is null, or an instruction of the caller's function.
        let (dst, result) = match unsafe { frame.return_to().as_ref() } {
            Some(&Instruction::Call { dst, .. }) => (dst, result),
            Some(&Instruction::Construct { dst, .. }) => (dst, frame.result_or_receiver(result)),
            _ => return Some((frame, result)),
        };
        self.ip = frame.return_to().wrapping_add(1);
        let caller = frame.pop(self.vm);
        (self.registers, self.feedback) = (caller.registers(), caller.feedback());
        self.set(dst, result);
        None
    }
}
