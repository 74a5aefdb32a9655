//! Copies and comparisons of text. Most text is a few characters long, and a library call would cost more than its work.
//!
//! Two pieces of a fixed size, one from each end, cover any length up to twice that size.

use std::cmp::Ordering;

#[inline(always)]
fn copy_ends<T: Copy, const SIZE: usize>(target: &mut [T], source: &[T]) {
    let last = source.len() - SIZE;
    target[..SIZE].copy_from_slice(&source[..SIZE]);
    target[last..][..SIZE].copy_from_slice(&source[last..][..SIZE]);
}

/// `target.copy_from_slice(source)`.
#[inline(always)]
pub(super) fn copy<T: Copy>(target: &mut [T], source: &[T]) {
    assert!(target.len() == source.len());
    match source.len() {
        17.. => target.copy_from_slice(source),
        8.. => copy_ends::<T, 8>(target, source),
        4.. => copy_ends::<T, 4>(target, source),
        1.. => {
            for index in [0, source.len() / 2, source.len() - 1] {
                target[index] = source[index];
            }
        }
        0 => {}
    }
}

#[inline(always)]
fn have_same_ends<const SIZE: usize>(left: &[u8], right: &[u8]) -> bool {
    (left.first_chunk::<SIZE>() == right.first_chunk()) & (left.last_chunk::<SIZE>() == right.last_chunk())
}

/// `left == right`.
#[inline(always)]
pub(super) fn are_equal(left: &[u8], right: &[u8]) -> bool {
    match left.len() {
        length if length != right.len() => false,
        17.. => left == right,
        8.. => have_same_ends::<8>(left, right),
        4.. => have_same_ends::<4>(left, right),
        2.. => have_same_ends::<2>(left, right),
        _ => left.first() == right.first(),
    }
}

/// `left.cmp(right)`.
#[inline(always)]
pub(super) fn compare(left: &[u8], right: &[u8]) -> Ordering {
    let shared = left.len().min(right.len());
    // Where the two pieces overlap, the second counts only if the first is equal.
    let ends = |text: &[u8]| {
        let piece = |start: usize| u64::from(u32::from_be_bytes(*text[start..].first_chunk().expect("it is within")));
        piece(0) << 32 | piece(shared - 4)
    };
    let of_shared = match shared {
        9.. => return left.cmp(right),
        4.. => ends(left).cmp(&ends(right)),
        1.. => {
            let packed = |text: &[u8]| u32::from_be_bytes([0, text[0], text[shared / 2], text[shared - 1]]);
            packed(left).cmp(&packed(right))
        }
        0 => Ordering::Equal,
    };
    of_shared.then(left.len().cmp(&right.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_and_place_of_a_difference_agrees_with_the_library() {
        for length in 0..40 {
            let text: Vec<u8> = (100..100 + length).collect();
            let mut other = vec![0; text.len()];
            copy(&mut other, &text);
            assert!(other == text && are_equal(&other, &text) && compare(&other, &text).is_eq());
            for place in 0..text.len() {
                let mut other = text.clone();
                other[place] += 1;
                other[place + 1..].fill(0);
                assert!(!are_equal(&text, &other));
                for end in 0..=text.len() {
                    assert_eq!(compare(&text, &other[..end]), text[..].cmp(&other[..end]));
                }
            }
        }
    }
}
