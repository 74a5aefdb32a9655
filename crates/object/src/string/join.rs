//! The usual `join`: of strings and counts, whose length is known before any is copied.

use minijs_heap::Gc;

use super::{JsString, Unit};
use crate::{Object, Value, Vm};

impl Vm {
    /// The elements of a short array with `separator` between them, if each is a string or a natural number.
    pub fn join_plain_elements(&mut self, array: Gc<Object>, separator: Gc<JsString>) -> Option<Gc<JsString>> {
        let elements = array.flat_elements(self).filter(|all| (2..=Self::PIECE_LENGTH).contains(&all.len()))?;
        let (mut length, mut is_wide) = (separator.len() * (elements.len() - 1), separator.is_two_byte());
        for &element in elements {
            if let Some(string) = element.as_string() {
                length += string.len();
                is_wide |= string.is_two_byte();
            } else {
                length += digit_count(u32::try_from(element.as_int32()?).ok()?);
            }
        }
        (2..=Self::PIECE_LENGTH).contains(&length).then(|| match is_wide {
            true => self.write_joined::<u16>(array, separator, length),
            false => self.write_joined::<u8>(array, separator, length),
        })
    }

    fn write_joined<U: Unit + From<u8>>(
        &mut self,
        array: Gc<Object>,
        separator: Gc<JsString>,
        length: usize,
    ) -> Gc<JsString> {
        let write = |vm: &mut Self, mut rest: &mut [U]| {
            for (index, &element) in array.flat_elements(vm).unwrap_or_default().iter().enumerate() {
                if index > 0 && !separator.is_empty() {
                    write_element(separator.into(), &mut rest);
                }
                write_element(element, &mut rest);
            }
        };
        self.string_and_outcome(length, write).0
    }
}

fn digit_count(number: u32) -> usize {
    number.checked_ilog10().unwrap_or(0) as usize + 1
}

/// Fills the start of `rest`, and leaves what follows.
#[inline(always)]
fn write_element<U: Unit + From<u8>>(element: Value, rest: &mut &mut [U]) {
    if let Some(string) = element.as_string() {
        return string.copy_to(rest.split_off_mut(..string.len()).expect("it was counted"));
    }
    let mut number = element.as_int32().expect("it was checked") as u32;
    for digit in rest.split_off_mut(..digit_count(number)).expect("it was counted").iter_mut().rev() {
        *digit = U::from(b'0' + (number % 10) as u8);
        number /= 10;
    }
}
