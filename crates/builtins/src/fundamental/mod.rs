//! The objects that the language itself rests on.

mod boolean;
mod disposable;
mod error;
mod function;
mod generator;
mod object;
mod promise;
mod reflect;
mod symbol;

use minijs_object::Definition;

pub static DEFINITIONS: &[&Definition] = &[
    &object::OBJECT,
    &object::TO_STRING,
    &function::FUNCTION,
    &function::HAS_INSTANCE,
    &function::THROW_TYPE_ERROR,
    &function::EVAL,
    &boolean::BOOLEAN,
    &symbol::SYMBOL,
    &reflect::REFLECT,
    &promise::PROMISE,
    &error::ERROR,
    &error::AGGREGATE_ERROR,
    &error::EVAL_ERROR,
    &error::RANGE_ERROR,
    &error::REFERENCE_ERROR,
    &error::SUPPRESSED_ERROR,
    &error::SYNTAX_ERROR,
    &error::TYPE_ERROR,
    &error::URI_ERROR,
    &error::stack::GETTER,
    &error::stack::SETTER,
    &error::call_site::PROTOTYPE,
    &generator::GENERATOR_FUNCTION,
    &generator::GENERATOR,
    &generator::ASYNC_FUNCTION,
    &generator::ASYNC_GENERATOR_FUNCTION,
    &generator::ASYNC_GENERATOR,
    &generator::ASYNC_ITERATOR,
    &generator::ASYNC_FROM_SYNC_ITERATOR,
    &disposable::DISPOSABLE_STACK,
    &disposable::ASYNC_DISPOSABLE_STACK,
];
