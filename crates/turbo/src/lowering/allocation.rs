//! Allocates contexts, closures, objects and arrays in line, and recognizes those that the graph allocates.

use minijs_bytecode::Instruction;
use minijs_heap::Gc;
use minijs_object::{BoundFunction, ElementsKind, Kind, RealmShape, Shape, Slot, Template, Value, layout};

use crate::assembler::Assembler;
use crate::editor::Editor;
use crate::fields;
use crate::graph::{Class, Graph, MinusZero, NodeId, Operator, Reason, Rep, Role, Types};
use crate::specialization::admitted_value;

const WORD: usize = crate::fields::WORD as usize;
/// A cell with more values than this is left to the slow path.
pub(super) const MAX_VALUES: usize = 64;
/// An empty array is mostly made to be added to.
const FIRST_CAPACITY: usize = 4;

/// What an instruction that creates a cell gives, unless it needs its slow path.
pub fn creation(asm: &mut Assembler, instruction: Instruction, inputs: &[NodeId]) -> Option<NodeId> {
    let feedback = asm.feedback(asm.current_origin);
    match instruction {
        Instruction::CreateContext { scope, .. } => {
            let scope = feedback.bytecode().scopes[scope as usize];
            let initial = |asm: &mut Assembler, slot| {
                if slot < scope.undefined_slot_count { asm.undefined() } else { asm.hole() }
            };
            allocate_context(asm, inputs[0], scope.slot_count, initial)
        }
        Instruction::CloneContext { scope, .. } => {
            let parent =
                allocated_context_parent(asm, inputs[0]).unwrap_or_else(|| asm.load(fields::CONTEXT_PARENT, inputs[0]));
            let count = feedback.bytecode().scopes[scope as usize].slot_count;
            allocate_context(asm, parent, count, |asm, slot| asm.load(fields::context_slot(slot), inputs[0]))
        }
        Instruction::CreateClosure { function, .. } => {
            let template = feedback.template.child(asm.vm, function as usize);
            Some(allocate_closure(asm, template, inputs[0]))
        }
        Instruction::CreateObject { site, .. } | Instruction::CreateArray { site, .. }
            if inputs.len() <= MAX_VALUES =>
        {
            let seen = feedback.literals[site as usize].get();
            match (seen.downcast::<Shape>(), instruction) {
                (Some(shape), _) => (shape.out_of_line_count() == 0).then(|| object_literal(asm, shape, inputs)),
                (None, Instruction::CreateArray { .. }) => Some(array_literal(asm, seen.as_int32(), inputs)),
                _ => asm.may_omit(asm.current_origin).then(|| asm.deoptimize(Reason::NeverRan)),
            }
        }
        _ => None,
    }
}

fn allocate(asm: &mut Assembler, header: u64, words: &[NodeId], size: usize, types: Types) -> NodeId {
    let header = asm.word(header);
    let cell = asm.emit(Operator::Allocate(size.max((words.len() + 1) * WORD) as u32), &[&[header], words].concat());
    asm.typed(cell, types)
}

/// `fields` follow the part that all objects have.
pub(super) fn allocate_with_shape(
    asm: &mut Assembler,
    shape: Gc<Shape>,
    (tag, flags): (ElementsKind, u8),
    elements: Option<NodeId>,
    fields: &[NodeId],
) -> NodeId {
    let header = layout::header_bits(asm.shape_id(shape), shape.kind(), tag.0, flags);
    let start = [asm.word(0), elements.unwrap_or_else(|| asm.word(layout::empty_elements() as u64))];
    let size = if shape.kind().has_inline_slots() { shape.object_size() } else { 0 };
    allocate(asm, header, &[&start, fields].concat(), size, crate::editor::types_of_kind(shape.kind()))
}

/// An ordinary object with a value for each of its shape's properties, all of which are in-object and admit it.
pub fn allocate_object(asm: &mut Assembler, shape: Gc<Shape>, values: &[NodeId]) -> NodeId {
    allocate_with_shape(asm, shape, (ElementsKind::HOLEY_ANY, 0), None, values)
}

fn object_literal(asm: &mut Assembler, shape: Gc<Shape>, values: &[NodeId]) -> NodeId {
    let field = |index| shape.field(index).expect("a literal has a tree shape");
    let values: Vec<NodeId> =
        (0..).zip(values).map(|(index, &value)| admitted_value(asm, field(index), value)).collect();
    allocate_object(asm, shape, &values)
}

fn allocate_context(
    asm: &mut Assembler,
    parent: NodeId,
    count: u32,
    slot: impl Fn(&mut Assembler, u32) -> NodeId,
) -> Option<NodeId> {
    if count as usize > MAX_VALUES {
        return None;
    }
    let words: Vec<NodeId> = [parent].into_iter().chain((0..count).map(|index| slot(asm, index))).collect();
    Some(allocate(asm, layout::header_bits(count, Kind::Context, 0, 0), &words, 0, Types::INTERNAL))
}

fn allocate_closure(asm: &mut Assembler, template: Gc<Template>, context: NodeId) -> NodeId {
    const _: () = assert!(layout::FUNCTION_ENTRY == 24 && layout::CLOSURE_CODE == 48 && layout::CLOSURE_SIZE == 64);
    let (shape, node) = (template.closure_shape(asm.vm), asm.constant(template));
    let words = [asm.load(fields::SHARED_ENTRY, node), node, context, asm.load(fields::SHARED_CODE, node), asm.hole()];
    allocate_with_shape(asm, shape, (ElementsKind::HOLEY_ANY, template.closure_flags()), None, &words)
}

/// What a regular expression literal gives.
pub(super) fn allocate_regexp(asm: &mut Assembler, compiled: Value) -> NodeId {
    let realm = asm.feedback(asm.current_origin).realm;
    let sample =
        asm.vm.in_realm(realm, |vm| vm.library().new_regexp(vm, compiled)).as_object().expect("it is a RegExp");
    let class = std::ptr::from_ref(sample.payload_class().expect("it holds its pattern")) as u64;
    let (shape, last_index) = (sample.shape(), asm.int32(0));
    let store = allocate_store(asm, &[last_index], (shape.out_of_line_capacity() as usize + 1) * WORD);
    let header = layout::header_bits(asm.shape_id(shape), shape.kind(), ElementsKind::HOLEY_ANY.0, 0);
    let words = [
        asm.unary(Operator::Interior(layout::STORE_SLOTS), store),
        asm.word(layout::empty_elements() as u64),
        asm.word(class),
        asm.constant(compiled),
    ];
    allocate(asm, header, &words, 0, Types::OTHER_OBJECT)
}

/// What `bind` gives for a function that has its first shape, of the running realm.
pub fn allocate_bound_function(
    asm: &mut Assembler,
    target: NodeId,
    is_constructor: bool,
    this: NodeId,
    arguments: &[NodeId],
) -> NodeId {
    const _: () = assert!(layout::BOUND_TARGET == 32 && layout::BOUND_THIS == 40 && layout::BOUND_ARGUMENTS == 48);
    let header = layout::header_bits(arguments.len() as u32, Kind::ValueArray, 0, 0);
    let arguments = allocate(asm, header, arguments, 2 * WORD, Types::INTERNAL);
    let shape = asm.feedback(asm.current_origin).realm.shape(asm.vm, RealmShape::BoundFunction);
    let words = [asm.word(BoundFunction::ENTRY as usize as u64), target, this, arguments];
    allocate_with_shape(asm, shape, (ElementsKind::HOLEY_ANY, BoundFunction::flags(is_constructor)), None, &words)
}

/// Gives the array the widest kind that the literal has started with.
fn array_literal(asm: &mut Assembler, seen: Option<i32>, values: &[NodeId]) -> NodeId {
    let unchecked = if values.is_empty() { ElementsKind::INT32 } else { ElementsKind::ANY };
    let seen = seen.filter(|_| asm.may_speculate(asm.current_origin)).map_or(unchecked, |tag| ElementsKind(tag as u8));
    let has_holes = values.iter().any(|&value| asm.is(value, Value::HOLE));
    let kind = ElementsKind(seen.0 | if has_holes { ElementsKind::HOLEY_BIT } else { 0 });
    let mut check = |&value: &NodeId| match kind {
        _ if kind.may_hold_any() || asm.is(value, Value::HOLE) => value,
        ElementsKind::INT32 | ElementsKind::HOLEY_INT32 => asm.check_int32(value, MinusZero::Fails),
        _ => {
            asm.check_class(Class::Number, value);
            value
        }
    };
    let values: Vec<NodeId> = values.iter().map(&mut check).collect();
    allocate_array(asm, kind, &values)
}

/// An array of the running realm. The values fit the kind.
pub fn allocate_array(asm: &mut Assembler, kind: ElementsKind, values: &[NodeId]) -> NodeId {
    let shape = asm.feedback(asm.current_origin).realm.shape(asm.vm, RealmShape::Array);
    let capacity = if values.is_empty() { FIRST_CAPACITY } else { values.len() };
    let mut words = [&[asm.word((capacity << 32 | values.len()) as u64)], values].concat();
    words.resize(capacity + 1, asm.hole());
    let store = allocate_store(asm, &words, 0);
    let elements = asm.unary(Operator::Interior(layout::STORE_ELEMENTS), store);
    allocate_with_shape(asm, shape, (kind, 0), Some(elements), &[])
}

fn allocate_store(asm: &mut Assembler, words: &[NodeId], size: usize) -> NodeId {
    allocate(asm, layout::header_bits(0, Kind::Store, 0, 0), words, size, Types::INTERNAL)
}

/// Gives an object the out-of-line slots that it needs to take `shape`, which adds one, and gives their address.
pub fn grow_slots(asm: &mut Assembler, object: NodeId, shape: Gc<Shape>) -> NodeId {
    let old = asm.load(fields::SLOTS, object);
    let used = shape.properties().filter_map(|property| match shape.slot(property.index) {
        slot @ Slot::OutOfLine(_) if property.index + 1 < shape.count() => {
            Some(fields::property(property.key, slot, Role::Property, Types::ANY))
        }
        _ => None,
    });
    let values: Vec<NodeId> = used.map(|field| asm.load(field, old)).collect();
    let store = allocate_store(asm, &values, (shape.out_of_line_capacity() as usize + 1) * WORD);
    let slots = asm.unary(Operator::Interior(layout::STORE_SLOTS), store);
    asm.store(fields::SLOTS, object, object, slots);
    asm.write_barrier(object, store);
    slots
}

/// The bits that the tag of dense elements needs in order to hold the value.
pub fn elements_bits(asm: &mut Assembler, value: NodeId) -> NodeId {
    let (is_int32, is_number) = (asm.is_in(Class::BoxedInt32, value), asm.is_in(Class::Number, value));
    let [number, any] = [ElementsKind::NUMBER, ElementsKind::ANY].map(|kind| i32::from(kind.0));
    let otherwise = asm.select(Rep::Int32, is_number, number, any);
    asm.select(Rep::Int32, is_int32, 0, otherwise)
}

/// The header with which the node allocates a cell.
pub fn allocated_header(graph: &Graph, node: NodeId) -> Option<u64> {
    match graph.operator(node) {
        Operator::Allocate(_) => match graph.operator(graph.input(node, 0)) {
            Operator::WordConstant(header) => Some(header),
            _ => None,
        },
        _ => None,
    }
}

/// The initial word at `offset` of a cell of this kind that the node allocates.
fn allocated_word(graph: &Graph, node: NodeId, kind: Kind, offset: i32) -> Option<NodeId> {
    let found = allocated_header(graph, node)?.to_le_bytes()[layout::HEADER_KIND as usize];
    (found == kind as u8).then(|| graph.input(node, offset as usize / WORD))
}

pub fn allocated_context_parent(graph: &Graph, node: NodeId) -> Option<NodeId> {
    allocated_word(graph, node, Kind::Context, layout::CONTEXT_PARENT)
}

/// The template and the context of a closure that the node allocates.
pub fn allocated_closure(editor: &Editor, node: NodeId) -> Option<(Gc<Template>, NodeId)> {
    let word = |offset| allocated_word(editor, node, Kind::Closure, offset);
    Some((editor.cell_of(word(layout::CLOSURE_TEMPLATE)?)?, word(layout::CLOSURE_CONTEXT)?))
}

/// The target, the receiver and the arguments of a bound function that the node allocates.
pub fn allocated_bound_function(graph: &Graph, node: NodeId) -> Option<Vec<NodeId>> {
    let word = |offset| allocated_word(graph, node, Kind::BoundFunction, offset);
    let fixed = [word(layout::BOUND_TARGET)?, word(layout::BOUND_THIS)?];
    Some(fixed.into_iter().chain(graph.inputs(word(layout::BOUND_ARGUMENTS)?).skip(1)).collect())
}

/// The elements of an array that the node allocates, as they are at first.
pub fn allocated_elements(graph: &Graph, node: NodeId) -> Option<Vec<NodeId>> {
    let elements = allocated_word(graph, node, Kind::Array, layout::OBJECT_ELEMENTS)?;
    if graph.operator(elements) != Operator::Interior(layout::STORE_ELEMENTS) {
        return None;
    }
    let store = graph.input(elements, 0);
    let sizes = allocated_word(graph, store, Kind::Store, layout::STORE_ELEMENTS - WORD as i32)?;
    let Operator::WordConstant(capacity_and_length) = graph.operator(sizes) else { return None };
    Some(
        graph
            .inputs(store)
            .skip(layout::STORE_ELEMENTS as usize / WORD)
            .take(capacity_and_length as u32 as usize)
            .collect(),
    )
}
