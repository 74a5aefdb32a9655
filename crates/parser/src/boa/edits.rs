//! The table of edits: each form that boa must not see as it is written, and what it sees instead.
//!
//! Most edits leave a *mark*, the number `0` or the name `$`. Lowering knows a mark by its place in boa's text and never
//! by its spelling, so no program can forge one.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::Position;

/// A part of the source that is respelled.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Edit {
    pub start: Position,
    pub end: Position,
    pub form: Form,
}

impl Edit {
    /// By place, with an insertion first, and an edit before those inside it.
    pub fn order(&self) -> (Position, bool, Reverse<Position>, u8) {
        let rank = match self.form {
            Form::Statements => 0,
            Form::Expression | Form::ShorthandWithDefault => 1,
            _ => 2,
        };
        (self.start, self.end != self.start, Reverse(self.end), rank)
    }
}

/// What is left of a sorted list without its first edit and those inside that.
pub(super) fn after_first(edits: &[Edit]) -> &[Edit] {
    let (first, later) = edits.split_first().expect("there is an edit to pass");
    // The semicolon at the end of a part's last statement is the part's own.
    let is_inside = |other: &Edit| other.start < first.end || first.form == Form::Statements && other.end == first.end;
    // The list goes on to the end of the source, and most edits have few inside them.
    let mut bound = 1;
    while later.get(bound - 1).is_some_and(is_inside) {
        bound *= 4;
    }
    &later[later[..bound.min(later.len())].partition_point(is_inside)..]
}

macro_rules! forms {
    ($($(#[$doc:meta])* $name:ident $(($index:ty))? $({ $field:ident: $type:ty })?
        => $text:literal $(, refused $example:literal)?;)*) => {
        /// What an edit stands for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub(crate) enum Form {
            $($(#[$doc])* $name $(($index))? $({ $field: $type })?,)*
        }

        impl Form {
            /// What boa gets. An `@` stands for the edit's first token.
            pub fn respelling(self) -> &'static str {
                match self {
                    $(Form::$name { .. } => $text,)*
                }
            }
        }

        /// For each form that is there for a fault of boa's, a valid function body that boa refuses.
        #[cfg(test)]
        const REFUSED: &[(&str, &str)] = &[$($((stringify!($name), $example),)?)*];
    };
}

forms! {
    // What is parsed at another time, or not by boa.

    /// A function expression or an arrow, with the index of its outline.
    Function(u32) => "0 ";
    FunctionDeclaration(u32) => "var $;";
    /// The parameters and the body of a method, an accessor or a constructor.
    Method(u32) => "(){}";
    /// A run of statements, or one that is deeply nested. It is parsed when lowering gets there.
    Statements => "var $;";
    /// The start of a long chain, or an expression that is deeply nested. It is parsed when lowering gets there.
    Expression => "0 ";
    /// An array or object literal of plain data and functions, which lowering reads itself.
    Data => "0 ";
    /// What the outline has recorded: an import or an export, or the words before a method's key.
    Omitted => "";
    /// The word before a private accessor's key. Without it boa would take a pair for a repeated name.
    PrivateGetter => "get ";
    PrivateSetter => "set ";
    /// `export default` before an expression.
    ExportDefault => "$=";
    /// The `%Name` of a native.
    Native => "0 ";
    /// The keyword of a class, whose extent boa does not keep.
    Class { end: Position } => "class ";

    // What boa would miss its surroundings for, or would not know once names are respelled.

    ImportMeta => "0 ";
    NewTarget => "0 ";
    /// A `break` or `continue` with its label, which may be in another part.
    LabelledJump { label: Position } => "throw 0 ";

    // What boa gets wrong.

    /// An inserted semicolon. With these boa needs no line breaks, which it takes for ends where they are none.
    Semicolon => ";", refused "const a = 1\n, b = 2";
    /// A keyword or a string that is a name here.
    Name => "@", refused "let => let";
    /// A regular expression. boa can take its slash for a division, and checks it with a matcher that is not ours.
    RegExp => "0 ", refused "yield /=/";
    Super => "0 ", refused "class A extends B { constructor() { super().a } }";
    /// The last token of a pattern or a call that is assigned to. Lowering turns the literal into a pattern.
    Target => "@.$", refused "[(a)] = b";
    /// The name in `{ a = 1 }`, which boa would refuse in the literal that the edit above leaves.
    ShorthandWithDefault => "@:@";
    /// `using` or `await using`.
    Using { is_await: bool } => "const ", refused "for (using a of b);";
    /// The name in `#name in object`.
    PrivateIn => "0 ", refused "class A { #a; m() { #a in b in c } }";
    /// A `yield` with no operand, after which boa takes a division for a regular expression.
    BareYield => "yield 0 ", refused "(yield) / 2";
}

#[cfg(test)]
mod tests {
    use super::REFUSED;
    use crate::{Options, ProgramKind, Source};

    /// When this fails, boa has been mended, and the edit can go.
    #[test]
    fn boa_still_needs_each_edit() {
        for &(form, body) in REFUSED {
            let text = format!("function* f() {{ {body} }}");
            let source = Source::new("test.js", text.as_str()).into();
            assert!(crate::check(&source, ProgramKind::Script, Options::default()).is_ok(), "{text} is not valid");
            let mut parser = boa_parser::Parser::new(boa_parser::Source::from_bytes(&text));
            assert!(parser.parse_eval(true, &mut boa_interner::Interner::new()).is_err(), "{form} is not needed");
        }
    }
}
