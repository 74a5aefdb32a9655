//! The numerals that some calendars' patterns ask for, in their own languages.

const CHINESE_DIGITS: [char; 11] = ['〇', '一', '二', '三', '四', '五', '六', '七', '八', '九', '十'];

/// Appends `number` in the numerals called `system`, and tells whether they can write it.
pub(super) fn write(text: &mut String, system: &str, number: u32) -> bool {
    let digit = |digit: u32| CHINESE_DIGITS[digit as usize];
    match (system, number) {
        ("jpnyear", 1) => text.push('元'),
        ("hanidec", _) => text.extend(number.to_string().chars().filter_map(|it| it.to_digit(10)).map(digit)),
        ("hanidays", 1..=10) => text.extend(['初', digit(number)]),
        ("hanidays", 11..=19) => text.extend([digit(10), digit(number % 10)]),
        ("hanidays", 20 | 30) => text.extend([digit(number / 10), digit(10)]),
        ("hanidays", 21..=29) => text.extend(['廿', digit(number % 10)]),
        // A year of this millennium is written without its thousands.
        ("hebr", 1..1000 | 5001..6000) => write_hebrew(text, number % 1000),
        _ => return false,
    }
    true
}

/// Letters whose values add up to `number`, with a mark before the last, or after an only one.
fn write_hebrew(text: &mut String, mut number: u32) {
    let values = (1..10).chain((10..100).step_by(10)).chain((100..=400).step_by(100));
    let alphabet: Vec<(u32, char)> = values.zip("אבגדהוזחטיכלמנסעפצקרשת".chars()).collect();
    let mut letters = Vec::new();
    while number > 0 {
        // 15 and 16 are 9 + 6 and 9 + 7, since with 10 they would spell a name of God.
        let limit = if matches!(number, 15 | 16) { 9 } else { number };
        let &(value, letter) = alphabet.iter().rfind(|&&(value, _)| value <= limit).expect("the first letter is 1");
        letters.push(letter);
        number -= value;
    }
    match letters.len() {
        1 => letters.push('׳'),
        length => letters.insert(length - 1, '״'),
    }
    text.extend(letters);
}
