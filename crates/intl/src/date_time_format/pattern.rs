//! Date patterns such as `MMM d, y`, and skeletons, which say only what fields there are. Both are from UTS 35.

use std::ops::{Index, IndexMut, RangeInclusive};

/// The kinds of field, from the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unit {
    Era,
    Year,
    Month,
    Weekday,
    Day,
    DayPeriod,
    Hour,
    Minute,
    Second,
    Fraction,
    Zone,
}

impl Unit {
    #[rustfmt::skip]
    pub(super) const ALL: [Self; 11] = [
        Self::Era, Self::Year, Self::Month, Self::Weekday, Self::Day, Self::DayPeriod, Self::Hour, Self::Minute,
        Self::Second, Self::Fraction, Self::Zone,
    ];
    pub(super) const DATE: RangeInclusive<Self> = Self::Era..=Self::Day;
    pub(super) const TIME: RangeInclusive<Self> = Self::DayPeriod..=Self::Zone;

    fn of(symbol: u8) -> Option<Self> {
        Some(match symbol {
            b'G' => Self::Era,
            b'y' | b'Y' | b'u' | b'r' | b'U' => Self::Year,
            b'M' | b'L' => Self::Month,
            b'E' | b'c' | b'e' => Self::Weekday,
            b'd' => Self::Day,
            b'a' | b'b' | b'B' => Self::DayPeriod,
            b'h' | b'H' | b'k' | b'K' => Self::Hour,
            b'm' => Self::Minute,
            b's' => Self::Second,
            b'S' => Self::Fraction,
            b'z' | b'v' | b'O' => Self::Zone,
            _ => return None,
        })
    }
}

/// A run of one letter. As text, up to three letters are a short name, four a long one and five a narrow one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Field {
    pub(super) symbol: u8,
    pub(super) count: u8,
}

impl Field {
    pub(super) const fn new(symbol: u8, count: u8) -> Self {
        Self { symbol, count }
    }

    pub(super) fn unit(self) -> Unit {
        Unit::of(self.symbol).expect("a field has a known symbol")
    }

    pub(super) fn is_numeric(self) -> bool {
        match self.unit() {
            Unit::Month => self.count <= 2,
            Unit::Year => self.symbol != b'U',
            Unit::Era | Unit::Weekday | Unit::DayPeriod | Unit::Zone => false,
            _ => true,
        }
    }

    pub(super) fn is_twelve_hour(self) -> bool {
        matches!(self.symbol, b'h' | b'K')
    }
}

#[derive(Clone, Debug)]
pub(super) enum Item {
    Literal(String),
    /// With the name of any numerals of its own.
    Field(Field, Option<&'static str>),
    /// The `{0}` of a pattern that joins others.
    Place(u8),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pattern(pub(super) Vec<Item>);

impl Pattern {
    pub(super) fn parse(mut text: &'static str) -> Self {
        let mut pattern = Self::default();
        let mut is_quoted = false;
        while let Some(first) = text.chars().next() {
            let mut length = first.len_utf8();
            match *text.as_bytes() {
                [b'\'', b'\'', ..] => {
                    pattern.push_literal("'");
                    length = 2;
                }
                [b'\'', ..] => is_quoted = !is_quoted,
                [b'{', place @ b'0'..=b'9', b'}', ..] => {
                    pattern.0.push(Item::Place(place - b'0'));
                    length = 3;
                }
                [symbol, ..] if !is_quoted && Unit::of(symbol).is_some() => {
                    length = text.bytes().take_while(|&byte| byte == symbol).count();
                    let field = Field::new(symbol, length as u8);
                    let braced = text[length..].strip_prefix('{').and_then(|rest| rest.split_once('}'));
                    let numerals = braced.map(|(name, _)| name).filter(|name| name.len() > 1);
                    length += numerals.map_or(0, |name| name.len() + 2);
                    pattern.0.push(Item::Field(field, numerals));
                }
                _ => pattern.push_literal(&text[..length]),
            }
            text = &text[length..];
        }
        pattern
    }

    pub(super) fn push_literal(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Item::Literal(last)) => last.push_str(text),
            _ => self.0.push(Item::Literal(text.to_owned())),
        }
    }

    /// A pattern such as `{1} 'at' {0}` with others in its places.
    pub(super) fn join(glue: &'static str, patterns: &[&Self]) -> Self {
        let items = Self::parse(glue).0.into_iter().flat_map(|item| match item {
            Item::Place(place) => patterns.get(usize::from(place)).map(|it| it.0.clone()).unwrap_or_default(),
            other => vec![other],
        });
        Self(items.collect())
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = Field> {
        self.0.iter().filter_map(|item| if let Item::Field(field, _) = item { Some(*field) } else { None })
    }

    pub(super) fn fields_mut(&mut self) -> impl Iterator<Item = &mut Field> {
        self.0.iter_mut().filter_map(|item| if let Item::Field(field, _) = item { Some(field) } else { None })
    }

    pub(super) fn skeleton(&self) -> Skeleton {
        let mut skeleton = Skeleton::default();
        for field in self.fields() {
            skeleton[field.unit()].get_or_insert(field);
        }
        skeleton
    }
}

/// At most one field of each unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Skeleton([Option<Field>; Unit::ALL.len()]);

impl Index<Unit> for Skeleton {
    type Output = Option<Field>;

    fn index(&self, unit: Unit) -> &Option<Field> {
        &self.0[unit as usize]
    }
}

impl IndexMut<Unit> for Skeleton {
    fn index_mut(&mut self, unit: Unit) -> &mut Option<Field> {
        &mut self.0[unit as usize]
    }
}

impl Skeleton {
    pub(super) fn fields(&self) -> impl DoubleEndedIterator<Item = Field> + use<> {
        self.0.into_iter().flatten()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fields().next().is_none()
    }

    pub(super) fn has(&self, unit: Unit) -> bool {
        self[unit].is_some()
    }

    /// Only the fields of the units that are wanted.
    pub(super) fn filter(mut self, is_wanted: impl Fn(Unit) -> bool) -> Self {
        for unit in Unit::ALL.into_iter().filter(|&unit| !is_wanted(unit)) {
            self[unit] = None;
        }
        self
    }

    pub(super) fn within(self, units: RangeInclusive<Unit>) -> Self {
        self.filter(|unit| units.contains(&unit))
    }

    /// Adds a field of one letter for each of `symbols` whose unit it lacks.
    pub(super) fn with_defaults(mut self, symbols: &[u8]) -> Self {
        for field in symbols.iter().map(|&symbol| Field::new(symbol, 1)) {
            self[field.unit()].get_or_insert(field);
        }
        self
    }
}
