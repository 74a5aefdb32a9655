//! Encodings, checked against a disassembler.
