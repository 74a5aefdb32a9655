//! A small JavaScript engine with an optimizing compiler.
