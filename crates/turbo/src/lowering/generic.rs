//! Turns each instruction that no reducer has replaced into a call of the interpreter's slow path for it.

use minijs_bytecode::Instruction;
use minijs_object::{CacheProbe, ElementsKind, KeyedFlags, KeyedSite, Value};

use crate::assembler::{Arm, Assembler};
use crate::builder::reads_arguments;
use crate::editor::Editor;
use crate::fields;
use crate::graph::{Class, Helper, Inputs, Likely, NodeId, Operator, Parameter, Presence, SlowPath, Types, UnitId};
use crate::reducer::{Reducer, Reduction};

/// Many names, on objects that the shared caches know.
const RECORDS: KeyedFlags = KeyedFlags::NAME.union(KeyedFlags::MANY_NAMES);

pub struct GenericLowering;

impl Reducer<Editor<'_>> for GenericLowering {
    fn name(&self) -> &'static str {
        "generic lowering"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        let Some(instruction) = editor.generic(node) else { return Reduction::Unchanged };
        let origin = editor.origin(node);
        if let Instruction::GetKeyed { .. } | Instruction::SetKeyed { .. } = instruction {
            intern_if_sum(editor, editor.input(node, 1));
        }
        if let reduction @ Reduction::Replaced = probe_shared_cache(editor, node, instruction) {
            return reduction;
        }
        if let reduction @ Reduction::Replaced = look_up_in_rust(editor, node, instruction) {
            return reduction;
        }
        if !reads_arguments(&instruction) || origin.unit != UnitId::OUTERMOST {
            editor.set_operator(node, Operator::CallSlowPath(slow_path_of(instruction)));
            return Reduction::Changed;
        }
        Assembler::rewrite(editor, node, |asm| {
            let (template, context) = (asm.feedback(origin).template, asm.inputs(node).next());
            let inputs = [
                asm.constant(template),
                asm.int32(origin.pc as i32),
                context.unwrap_or_else(|| asm.hole()),
                asm.leaf(Operator::Parameter(Parameter::Argv)),
                asm.leaf(Operator::Parameter(Parameter::Argc)),
            ];
            Some(asm.call_helper(Helper::CollectArguments, &inputs))
        })
    }
}

/// A key such as `"visit" + node.type` would be made, hashed and looked up each time.
fn intern_if_sum(editor: &mut Editor, key: NodeId) {
    if editor.operator(key) == Operator::CallHelper(Helper::Concatenate) {
        editor.set_operator(key, Operator::CallHelper(Helper::ConcatenateName));
    }
}

/// A megamorphic access tries the cache that such sites share, and takes the slow path only if that fails.
fn probe_shared_cache(editor: &mut Editor, node: NodeId, instruction: Instruction) -> Reduction {
    let feedback = editor.feedback(editor.origin(node));
    let inputs: Inputs = editor.inputs(node).collect();
    let site = match instruction {
        Instruction::GetNamed { site, .. } | Instruction::SetNamed { site, .. } => {
            Some(&feedback.properties[site as usize])
        }
        Instruction::SetKeyed { site, .. } if has_only_seen(&feedback.keyed[site as usize], RECORDS) => {
            return Assembler::rewrite(editor, node, |asm| {
                let probe = asm.vm.caches.store.probe(asm.vm.names.length);
                Some(store_or_call(asm, probe, [inputs[0], inputs[1], inputs[2]], instruction, &inputs))
            });
        }
        Instruction::GetKeyed { site, .. } | Instruction::SetKeyed { site, .. } => {
            let site = &feedback.keyed[site as usize];
            let is_only_name = has_only_seen(site, KeyedFlags::NAME);
            site.constant_name().filter(|seen| is_only_name || editor.is(inputs[1], seen.key().to_raw_value()))
        }
        _ => None,
    };
    let Some(site) = site else { return Reduction::Unchanged };
    if !site.is_megamorphic() || !editor.ty(inputs[0]).may_be(Types::OBJECT) {
        return Reduction::Unchanged;
    }
    Assembler::rewrite(editor, node, |asm| {
        // A computed key has been the same so far, as a symbol often is, but the cache serves any other too.
        let is_named = matches!(instruction, Instruction::GetNamed { .. } | Instruction::SetNamed { .. });
        let key = if is_named { asm.constant(site.key().to_raw_value()) } else { inputs[1] };
        let mut arms = Vec::new();
        let value = if matches!(instruction, Instruction::SetNamed { .. } | Instruction::SetKeyed { .. }) {
            let (probe, object, value) = (asm.vm.caches.store.probe_for(site), inputs[0], inputs[inputs.len() - 1]);
            arms.extend(
                site.has_met_accessor().then(|| (call_accessor(asm, probe, key, &[object, value]).0, asm.undefined())),
            );
            store_or_call(asm, probe, [object, key, value], instruction, &inputs)
        } else {
            let probe = asm.vm.caches.load.probe_for(site);
            if asm.is(key, asm.vm.names.length.to_raw_value()) {
                arms = built_in_lengths(asm, inputs[0]);
            }
            arms.extend(site.has_met_accessor().then(|| call_accessor(asm, probe, key, &inputs[..1])));
            let value = asm.binary(Operator::ProbeLoadCache(probe), inputs[0], key);
            asm.branch_on_answer(value, |asm| asm.emit(Operator::CallSlowPath(slow_path_of(instruction)), &inputs))
        };
        arms.push((asm.flow, value));
        Some(asm.join(arms))
    })
}

/// The way on which the cache has an accessor for the object, which is the first of the call's `operands`.
fn call_accessor(asm: &mut Assembler, probe: CacheProbe, key: NodeId, operands: &[NodeId]) -> Arm {
    let accessor = asm.binary(Operator::ProbeAccessor(probe), operands[0], key);
    let is_missing = asm.identical(accessor, Value::HOLE);
    let is_found = asm.not(is_missing);
    let otherwise = asm.branch(is_found, Likely::Either);
    let result = asm.emit(Operator::Call, &[&[accessor], operands].concat());
    (std::mem::replace(&mut asm.flow, otherwise), result)
}

/// The ways on which the value is a dense array or a string, with its length. The cache has no slot to give for those.
fn built_in_lengths(asm: &mut Assembler, value: NodeId) -> Vec<Arm> {
    let is_array = asm.is_in(Class::Array, value);
    let no_array = asm.branch(is_array, Likely::Either);
    let tag = asm.load(fields::TAG, value);
    let dense_bit = asm.binary(Operator::Int32And, tag, i32::from(ElementsKind::DENSE_BIT));
    let is_dense = asm.unary(Operator::ToBoolean, dense_bit);
    let not_dense = asm.branch(is_dense, Likely::True);
    let elements = asm.load(fields::ELEMENTS, value);
    let count = asm.load(fields::LENGTH, elements);
    let of_array = (std::mem::replace(&mut asm.flow, no_array), count);

    let is_string = asm.is_in(Class::String, value);
    let no_string = asm.branch(is_string, Likely::Either);
    let length = asm.load(fields::STRING_LENGTH, value);
    let of_string = (asm.flow, length);
    asm.merge(&[not_dense, no_string]);
    vec![of_array, of_string]
}

/// Stores through the cache, or else by the instruction's slow path.
fn store_or_call(
    asm: &mut Assembler,
    probe: CacheProbe,
    store: [NodeId; 3],
    instruction: Instruction,
    inputs: &[NodeId],
) -> NodeId {
    let stored = asm.emit(Operator::ProbeStoreCache(probe), &store);
    let missed = asm.not(stored);
    asm.if_then(missed, Likely::False, |asm| _ = asm.emit(Operator::CallSlowPath(slow_path_of(instruction)), inputs));
    asm.undefined()
}

/// Whether a site has recorded just these flags, and no access to an element.
fn has_only_seen(site: &KeyedSite, flags: KeyedFlags) -> bool {
    site.flags() == flags && site.elements_kinds().next().is_none()
}

/// A keyed read that no feedback has settled, such as one with varying names, mostly finds a data property or nothing.
fn look_up_in_rust(editor: &mut Editor, node: NodeId, instruction: Instruction) -> Reduction {
    let (Instruction::GetKeyed { site, .. } | Instruction::In { site, .. }) = instruction else {
        return Reduction::Unchanged;
    };
    let inputs: [NodeId; 2] = editor.padded_inputs(node);
    let feedback = editor.feedback(editor.origin(node));
    let site = &feedback.keyed[site as usize];
    // Only the slow path records what it sees.
    if site.is_unreached() || site.flags().contains(KeyedFlags::STRING_RECEIVER) {
        return Reduction::Unchanged;
    }
    let is_plain_table =
        site.flags() & (KeyedFlags::MANY_NAMES | KeyedFlags::INDIRECT | KeyedFlags::OTHER) == KeyedFlags::MANY_NAMES;
    let is_interned = !site.flags().contains(KeyedFlags::UNINTERNED)
        || editor.operator(inputs[1]) == Operator::CallHelper(Helper::ConcatenateName);
    let is_worth_a_probe =
        is_interned && site.flags() & (KeyedFlags::MANY_NAMES | KeyedFlags::DICTIONARY) == KeyedFlags::MANY_NAMES;
    Assembler::rewrite(editor, node, |asm| {
        let is_test = matches!(instruction, Instruction::In { .. });
        let probe = asm.vm.caches.load.probe(asm.vm.names.length);
        let ask = |asm: &mut Assembler| asm.call_helper(Helper::HasKeyed, &[inputs[1], inputs[0]]);
        let answer = if is_test && RECORDS.contains(site.flags()) {
            let cached = asm.binary(Operator::ProbePresence(probe, Presence::OwnOrInherited), inputs[1], inputs[0]);
            asm.branch_on_answer(cached, ask)
        } else if is_test {
            ask(asm)
        } else if is_worth_a_probe {
            let cached = asm.emit(Operator::ProbeLoadCache(probe), &inputs);
            asm.branch_on_answer(cached, |asm| asm.call_helper(Helper::GetKeyedAndCache, &inputs))
        } else {
            asm.call_helper(Helper::GetKeyed, &inputs)
        };
        let slow_path = |asm: &mut Assembler| asm.emit(Operator::CallSlowPath(slow_path_of(instruction)), &inputs);
        let value =
            if is_plain_table { asm.answer_or(answer, slow_path) } else { asm.branch_on_answer(answer, slow_path) };
        Some(if is_test { asm.identical(value, Value::TRUE) } else { value })
    })
}

pub fn slow_path_of(instruction: Instruction) -> SlowPath {
    let function =
        minijs_interpreter::slow_path(&instruction).expect("the graph builder handles every plain instruction");
    SlowPath { address: function as usize }
}
