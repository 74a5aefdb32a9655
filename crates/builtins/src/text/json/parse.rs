//! JSON text to values.
//!
//! Objects in one text tend to have the same keys. So the shape of the latest object with the same first key predicts
//! the others, which are then compared with the text and never hashed.

use std::ops::Range;

use minijs_object::{
    Attributes, Gc, JsResult, JsString, KeyList, Property, PropertyKey, Rooted, Shape, StringBuilder, Throw, Unit,
    Value, ValueList, Vm, number, trace_fields, with_chars,
};

use super::quote::{SHORT_ESCAPES, plain_length};
use crate::text::uri::hex_at;

const PREDICTIONS: usize = 64;
/// An error shows this much of the text on each side of the fault.
const ERROR_CONTEXT: usize = 10;

/// Where a value came from, for a reviver. The records of a value's members come just before its own.
pub(super) struct Record {
    pub key: PropertyKey,
    pub value: Value,
    pub source: Range<usize>,
    /// The index of the first record that lies inside this value.
    pub first_inner: usize,
}

trace_fields!(Record { key, value });

pub(super) type Records = Rooted<Vec<Record>>;

pub(super) fn is_white_space(unit: u16) -> bool {
    matches!(unit, 0x09 | 0x0A | 0x0D | 0x20)
}

pub(super) fn parse(vm: &mut Vm, text: Gc<JsString>, records: Option<&mut Records>) -> JsResult<Value> {
    let flat = text.try_flat(vm)?;
    let (keys, values) = (vm.new_list(), vm.new_list());
    with_chars!(flat.chars(), |text| {
        Parser { vm, text, position: 0, keys, values, predictions: [None; PREDICTIONS], records }.document()
    })
}

/// It has to stay on the stack, where the collector sees its predictions.
struct Parser<'a, U> {
    vm: &'a mut Vm,
    text: &'a [U],
    position: usize,
    /// The members so far of all the objects and arrays that are open.
    keys: KeyList,
    values: ValueList,
    predictions: [Option<Gc<Shape>>; PREDICTIONS],
    records: Option<&'a mut Records>,
}

impl<U: Unit> Parser<'_, U> {
    fn document(&mut self) -> JsResult<Value> {
        let value = self.member(PropertyKey::NONE)?;
        match self.token() {
            None => Ok(value),
            Some(_) => Err(self.error_at("Unexpected non-whitespace character after JSON")),
        }
    }

    #[inline(always)]
    fn member(&mut self, key: PropertyKey) -> JsResult<Value> {
        let first = self.token();
        let (start, first_inner) = (self.position, self.records.as_ref().map_or(0, |records| records.len()));
        let value = match first {
            Some(b'"') => self.string()?.into(),
            Some(b'{') => self.object()?,
            Some(b'[') => self.array()?,
            Some(b'-' | b'0'..=b'9') => self.number()?,
            Some(b't') => self.word("true", Value::TRUE)?,
            Some(b'f') => self.word("false", Value::FALSE)?,
            Some(b'n') => self.word("null", Value::NULL)?,
            _ => return Err(self.unexpected()),
        };
        if let Some(records) = &mut self.records {
            records.push(Record { key, value, source: start..self.position, first_inner });
        }
        Ok(value)
    }

    fn array(&mut self) -> JsResult<Value> {
        self.vm.check_stack()?;
        self.position += 1;
        let base = self.values.len();
        let mut is_open = self.token() != Some(b']');
        while is_open {
            let value = self.member(PropertyKey::index((self.values.len() - base) as u32))?;
            self.values.push(value);
            is_open = self.has_more(b']', "Expected ',' or ']' after array element in JSON")?;
        }
        self.position += 1;
        let array = self.vm.try_array_from(&self.values[base..])?;
        self.values.truncate(base);
        Ok(array.into())
    }

    fn object(&mut self) -> JsResult<Value> {
        self.vm.check_stack()?;
        self.position += 1;
        if self.token() == Some(b'}') {
            self.position += 1;
            return Ok(self.vm.new_object().into());
        }
        let (key_base, base) = (self.keys.len(), self.values.len());
        let mut key = self.key(None, "Expected property name or '}' in JSON")?;
        let entry = (key.bits().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize % PREDICTIONS;
        let mut predicted = self.predictions[entry];
        let mut expected = predicted.and_then(|shape| shape.property(0)).map(|first| first.key);
        loop {
            predicted = predicted.filter(|_| expected == Some(key));
            self.keys.push(key);
            let value = self.member(key)?;
            self.values.push(value);
            if !self.has_more(b'}', "Expected ',' or '}' after property value in JSON")? {
                break;
            }
            expected =
                predicted.and_then(|shape| shape.property((self.values.len() - base) as u32)).map(|next| next.key);
            key = self.key(expected, "Expected double-quoted property name in JSON")?;
        }
        self.position += 1;
        let (keys, values) = (&self.keys[key_base..], &self.values[base..]);
        let shape =
            predicted.filter(|shape| shape.count() as usize == keys.len()).or_else(|| shape_with(self.vm, keys));
        let object = match shape {
            Some(shape) => {
                self.predictions[entry] = Some(shape);
                self.vm.new_object_of_shape(shape, values)
            }
            None => {
                let object = self.vm.new_object();
                for (&key, &value) in keys.iter().zip(values) {
                    object.put(self.vm, key, Property::data(value, Attributes::DEFAULT))?;
                    self.vm.poll_interrupts()?;
                }
                object
            }
        };
        self.keys.truncate(key_base);
        self.values.truncate(base);
        Ok(object.into())
    }

    /// Takes a comma, or stops at `closer`.
    #[inline(always)]
    fn has_more(&mut self, closer: u8, problem: &str) -> JsResult<bool> {
        match self.token() {
            Some(b',') => {
                self.position += 1;
                self.vm.poll_interrupts().map(|()| true)
            }
            Some(found) if found == closer => Ok(false),
            _ => Err(self.error_at(problem)),
        }
    }

    /// A property's name and the colon after it.
    #[inline(always)]
    fn key(&mut self, expected: Option<PropertyKey>, problem: &str) -> JsResult<PropertyKey> {
        if self.token() != Some(b'"') {
            return Err(self.error_at(problem));
        }
        let key = match self.plain_string() {
            Some(range) => {
                let chars = U::wrap(&self.text[range]);
                let is_right = |key: &PropertyKey| key.name().as_flat().is_some_and(|name| name.chars() == chars);
                expected.filter(is_right).unwrap_or_else(|| self.vm.key_from_chars(chars))
            }
            None => {
                let name = self.escaped_string()?;
                self.vm.key_from_chars(name.chars())
            }
        };
        if self.token() != Some(b':') {
            return Err(self.error_at("Expected ':' after property name in JSON"));
        }
        self.position += 1;
        Ok(key)
    }

    #[inline]
    fn string(&mut self) -> JsResult<Gc<JsString>> {
        match self.plain_string() {
            Some(range) => self.vm.try_string_from_chars(U::wrap(&self.text[range])),
            None => self.escaped_string()?.finish(self.vm),
        }
    }

    /// How many units from `start` on stand for themselves in a string, up to a piece of them.
    #[inline(always)]
    fn plain_length_at(&self, start: usize) -> usize {
        plain_length(&self.text[start..self.text.len().min(start + Vm::PIECE_LENGTH)])
    }

    /// Takes a string if it is short and has no escapes, and tells where its characters are.
    #[inline(always)]
    fn plain_string(&mut self) -> Option<Range<usize>> {
        let start = self.position + 1;
        let end = start + self.plain_length_at(start);
        (self.text.get(end) == Some(&b'"'.into())).then(|| {
            self.position = end + 1;
            start..end
        })
    }

    fn escaped_string(&mut self) -> JsResult<StringBuilder> {
        let mut string = StringBuilder::new();
        self.position += 1;
        loop {
            let plain = &self.text[self.position..][..self.plain_length_at(self.position)];
            string.push_chars(U::wrap(plain));
            self.position += plain.len();
            if self.eat(b'"') {
                return Ok(string);
            }
            match self.peek() {
                Some(b'\\') => string.push_unit(self.escape()?),
                Some(b' '..) => {}
                Some(_) => return Err(self.error_at("Bad control character in string literal in JSON")),
                None => return Err(self.error_at("Unterminated string in JSON")),
            }
            self.vm.poll_interrupts()?;
        }
    }

    fn escape(&mut self) -> JsResult<u16> {
        self.position += 1;
        if self.eat(b'u') {
            let unit = hex_at(U::wrap(self.text), self.position, 4);
            let unit = unit.ok_or_else(|| self.error_at("Bad Unicode escape in JSON"))?;
            self.position += 4;
            return Ok(unit);
        }
        match SHORT_ESCAPES.into_iter().chain([(b'/', b'/')]).find(|escape| self.eat(escape.0)) {
            Some((_, character)) => Ok(character.into()),
            None if self.peek().is_none() => Err(self.unexpected()),
            None => Err(self.error_at("Bad escaped character in JSON")),
        }
    }

    fn number(&mut self) -> JsResult<Value> {
        let start = self.position;
        let is_negative = self.eat(b'-');
        let magnitude = if self.eat(b'0') { 0 } else { self.digits("No number after minus sign in JSON")? };
        if matches!(self.peek(), Some(b'0'..=b'9')) {
            return Err(self.error_at("Unexpected number in JSON"));
        }
        let integer_end = self.position;
        if self.eat(b'.') {
            self.digits("Unterminated fractional number in JSON")?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            self.position += usize::from(matches!(self.peek(), Some(b'+' | b'-')));
            self.digits("Exponent part is missing a number in JSON")?;
        }
        if self.position == integer_end && integer_end - start <= 9 && !(is_negative && magnitude == 0) {
            return Ok(Value::int32(if is_negative { -magnitude } else { magnitude }));
        }
        let chars = U::wrap(&self.text[start..self.position]);
        let number = match u8::unwrap(chars) {
            Some(bytes) if bytes.len() <= number::SHORT_NUMERAL => fast_float2::parse(bytes).ok(),
            _ => number::read_decimal(self.vm, chars)?.map(|(number, _)| number),
        };
        Ok(Value::number(number.expect("the syntax was checked")))
    }

    /// Takes one or more digits. Their value is right if there are at most nine.
    #[inline(always)]
    fn digits(&mut self, problem: &str) -> JsResult<i32> {
        let (start, mut value) = (self.position, 0_i32);
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.position += 1;
            if self.position - start == number::SHORT_NUMERAL {
                self.position = self.vm.end_of_run(U::wrap(self.text), self.position, |next| next.is_ascii_digit())?;
            }
        }
        if self.position > start { Ok(value) } else { Err(self.error_at(problem)) }
    }

    #[inline(always)]
    fn word(&mut self, word: &str, value: Value) -> JsResult<Value> {
        if word.bytes().all(|letter| self.eat(letter)) { Ok(value) } else { Err(self.unexpected()) }
    }

    /// The next unit. One beyond Latin-1 reads as 0xFF, which is no more part of the syntax than it is.
    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.text.get(self.position).map(|&unit| Into::<u16>::into(unit).min(0xFF) as u8)
    }

    #[inline(always)]
    fn eat(&mut self, expected: u8) -> bool {
        let found = self.peek() == Some(expected);
        self.position += usize::from(found);
        found
    }

    /// Skips white space, and peeks.
    #[inline(always)]
    fn token(&mut self) -> Option<u8> {
        while self.peek().is_some_and(|unit| is_white_space(unit.into())) {
            self.position += 1;
        }
        self.peek()
    }

    #[cold]
    fn error_at(&mut self, problem: &str) -> Throw {
        let lines = self.text[..self.position].split(|&unit| unit == b'\n'.into());
        let (line, column) = lines.fold((0, 0), |(line, _), text| (line + 1, text.len() + 1));
        self.vm.syntax_error(format!("{problem} at position {} (line {line} column {column})", self.position))
    }

    #[cold]
    fn unexpected(&mut self) -> Throw {
        let (text, position) = (U::wrap(self.text), self.position);
        if position == text.len() {
            return self.vm.syntax_error("Unexpected end of JSON input");
        }
        if ["undefined", "NaN", "Infinity", "[object Object]"].iter().any(|common| text == *common) {
            return self.vm.syntax_error(format!("\"{}\" is not valid JSON", text.to_rust_string()));
        }
        let reach = if text.len() <= 2 * ERROR_CONTEXT { text.len() } else { ERROR_CONTEXT };
        let (start, end) = (position.saturating_sub(reach), text.len().min(position + reach));
        let [before, after] = [start > 0, end < text.len()].map(|is_cut| if is_cut { "..." } else { "" });
        let [token, shown] = [position..position + 1, start..end].map(|range| text.slice(range).to_rust_string());
        self.vm.syntax_error(format!("Unexpected token '{token}', {before}\"{shown}\"{after} is not valid JSON"))
    }
}

/// The tree shape with these keys, unless one is an index or repeated, or the tree has no room.
fn shape_with(vm: &mut Vm, keys: &[PropertyKey]) -> Option<Gc<Shape>> {
    let root = vm.plain_object_shape(keys.len() as u32);
    keys.iter().try_fold(root, |shape, &key| {
        shape.existing_transition(key, Attributes::DEFAULT).or_else(|| {
            let is_new_name = !key.is_index() && shape.lookup(key).is_none();
            is_new_name.then(|| shape.try_with_property(vm, key, Attributes::DEFAULT))?
        })
    })
}
