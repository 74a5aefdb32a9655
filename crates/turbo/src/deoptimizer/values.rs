//! Reads the values of a state out of the machine, and makes the objects that the optimizer removed.
//!
//! Collection is paused throughout, so nothing here needs a root, no half-made cell is seen, and all are still young
//! when they are filled.

use minijs_machine::{Place, SavedRegisters};
use minijs_object::{BigInt, Closure, Code, Frame, Value, Vm};
use rustc_hash::FxHashMap;

use super::table::{ExitEntry, Record, Role, Source, Table};
use crate::graph::{FrameState, Origin, Rep, Sign, SlowPath};

/// An optimized frame that has stopped at an exit.
pub struct Machine<'a> {
    pub registers: &'a SavedRegisters,
    /// The header, at the frame's lowest address.
    pub frame: *const Frame,
    /// The interpreter's registers, if this is OSR code.
    pub osr_registers: Option<&'a [Value]>,
}

impl Machine<'_> {
    pub fn header(&self) -> &Frame {
        // SAFETY: the frame waits on the stack for the deoptimizer to return.
        unsafe { &*self.frame }
    }

    fn read(&self, place: Place, rep: Rep) -> u64 {
        // SAFETY: the place is one of the exit at which the frame has stopped.
        let bits = unsafe { place.read(self.registers, self.frame.cast()) };
        match rep {
            Rep::Int32 => Value::int32(bits as i32).bits(),
            Rep::Bit => Value::boolean(bits as u32 != 0).bits(),
            Rep::Float64 => Value::number(f64::from_bits(bits)).bits(),
            _ => bits,
        }
    }

    pub fn osr_register(&self, register: u16) -> Option<Value> {
        self.osr_registers.map(|registers| registers[usize::from(register)])
    }
}

/// The values of one state. They are words, since a removed allocation also has fields that are no JavaScript values.
pub struct StateValues<'a> {
    table: &'a Table,
    machine: &'a Machine<'a>,
    /// The state's records, each with its number and the places of its live values.
    records: Vec<(u32, &'a Record, &'a [Place])>,
    cells: FxHashMap<u32, u64>,
    deferred: FxHashMap<u32, Value>,
    bigints: FxHashMap<(u64, Sign), Value>,
}

impl<'a> StateValues<'a> {
    /// Makes the state's objects.
    ///
    /// # Safety
    /// Collection is paused, and the machine has stopped at this exit of this code.
    pub unsafe fn new(vm: &mut Vm, code: &Code, table: &'a Table, exit: ExitEntry, machine: &'a Machine<'a>) -> Self {
        let mut places = &table.places[exit.places as usize..];
        let mut with_places = |&number: &u32| {
            let record = &table.states.records[number as usize];
            let count = record.sources.iter().filter(|source| source.has_place()).count();
            (number, record, places.split_off(..count).expect("each live value has a place"))
        };
        let records = table.states.states[exit.state as usize].iter().map(&mut with_places).collect();
        let mut values = Self {
            table,
            machine,
            records,
            cells: FxHashMap::default(),
            deferred: FxHashMap::default(),
            bigints: FxHashMap::default(),
        };
        values.make_bigints(vm);
        for &(_, record, _) in &values.records {
            if let Role::Fields { object, size } = record.role {
                values.cells.entry(object).or_insert_with(|| vm.allocate_slowly(size as usize).as_ptr() as u64);
            }
        }
        // A slow path may read the cells, and the cells may hold what it makes.
        values.fill_cells();
        for (number, record, places) in values.records.clone() {
            if let Role::Deferred { path, origin, takes_arguments } = record.role {
                let object =
                    values.make_deferred(vm, code, path, origin, values.values(record, places), takes_arguments);
                values.deferred.insert(number, object);
            }
        }
        values.fill_cells();
        values
    }

    fn make_bigints(&mut self, vm: &mut Vm) {
        for &(_, record, places) in &self.records {
            for (&source, &place) in record.sources.iter().filter(|source| source.has_place()).zip(places) {
                let Source::BigInt(sign) = source else { continue };
                let bits = self.machine.read(place, Rep::Word);
                let bigint =
                    if sign == Sign::Signed { BigInt::from_i64(vm, bits as i64) } else { BigInt::from_u64(vm, bits) };
                self.bigints.insert((bits, sign), bigint.into());
            }
        }
    }

    fn words(&self, record: &'a Record, places: &'a [Place]) -> impl Iterator<Item = u64> {
        let machine = self.machine;
        let mut places = places.iter();
        let incoming =
            |index: u32| machine.header().arguments().get(index as usize).copied().unwrap_or(Value::UNDEFINED);
        record.sources.iter().map(move |&source| match source {
            Source::Live(rep) => machine.read(*places.next().expect("they were counted"), rep),
            Source::BigInt(sign) => {
                self.bigints[&(machine.read(*places.next().expect("they were counted"), Rep::Word), sign)].bits()
            }
            Source::Constant(index) => self.table.states.constants[index as usize],
            Source::Incoming(index) => incoming(index).bits(),
            Source::CalleeContext => {
                incoming(0).downcast::<Closure>().expect("it was optimized").context.address() as u64
            }
            Source::OsrRegister(register) => machine.osr_register(register).expect("it is OSR code").bits(),
            Source::Virtual { object, offset } => self.cells[&object].wrapping_add_signed(offset.into()),
            Source::Deferred(number) => self.deferred.get(&number).unwrap_or(&Value::UNDEFINED).bits(),
        })
    }

    fn values(&self, record: &'a Record, places: &'a [Place]) -> Vec<Value> {
        // SAFETY: frames and slow paths take only values, and the frame or the code keeps their cells alive.
        self.words(record, places).map(|bits| unsafe { Value::from_bits(bits) }).collect()
    }

    fn fill_cells(&self) {
        for &(_, record, places) in &self.records {
            let Role::Fields { object, size } = record.role else { continue };
            assert!(record.sources.len() * 8 <= size as usize);
            for (index, word) in self.words(record, places).enumerate() {
                // SAFETY: the word is within the cell, to which nothing else has a reference now.
                unsafe { (self.cells[&object] as *mut u64).add(index).write(word) };
            }
        }
    }

    fn make_deferred(
        &self,
        vm: &mut Vm,
        code: &Code,
        path: SlowPath,
        origin: Origin,
        mut operands: Vec<Value>,
        takes_arguments: bool,
    ) -> Value {
        if takes_arguments {
            let argv = self.machine.header().arguments();
            operands.extend(argv[..1].iter().chain(&argv[2..]));
        }
        let template = code.units()[origin.unit.0 as usize].template;
        vm.set_realm(template.realm());
        // SAFETY: the address is that of the slow path of the instruction at the origin, and these are its operands.
        let object = unsafe {
            let path = std::mem::transmute::<usize, minijs_interpreter::SlowPath>(path.address);
            path(vm, template, origin.pc, operands.as_ptr(), operands.len())
        };
        // It can only fail by starting to terminate, and then nothing will look at the object.
        if object.is_exception() { Value::UNDEFINED } else { object }
    }

    /// Each frame's description and values, outermost first.
    pub fn frames(&self) -> impl Iterator<Item = (&'a FrameState, Vec<Value>)> {
        self.records.iter().rev().filter_map(|&(_, record, places)| match &record.role {
            Role::Frame(state) => Some((state, self.values(record, places))),
            _ => None,
        })
    }
}
