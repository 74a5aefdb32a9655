//! The customs of a locale: its calendars, clock, week and direction of writing.

use icu_calendar::week::WeekInformation;
use icu_locale::extensions::unicode::key;
use icu_locale::subtags::{Region, region};
use icu_locale::{LanguageIdentifier, Locale, LocaleDirectionality, LocaleExpander};
use minijs_object::{Args, JsResult, Value, Vm};

use super::{WEEKDAYS, keyword, receiver};
use crate::class::{Record, array_of_texts};
use crate::collator::{COLLATIONS, has_collation};
use crate::data::Table;
use crate::date_time_format::{Calendar, HourCycle, primary_time_zones};
use crate::numerals::Numerals;
use crate::options::Choice;

/// RegionPreference: the region whose customs apply.
fn customary_region(locale: &Locale) -> Region {
    let of_subdivision = |key| keyword(locale, key)?.get(..2)?.parse().ok();
    let likely = || {
        let mut id = locale.id.clone();
        LocaleExpander::new_extended().maximize(&mut id);
        id.region
    };
    let named = of_subdivision(key!("rg")).or(locale.id.region).or_else(|| of_subdivision(key!("sd")));
    named.or_else(likely).unwrap_or(region!("001"))
}

/// The calendars in common use, the usual one first.
pub(crate) fn preferred_calendars(locale: &Locale) -> Vec<Calendar> {
    let names = Table::common().list(&format!("calendars/{}", customary_region(locale)));
    if names.is_empty() { vec![Calendar::Gregory] } else { names.into_iter().filter_map(Calendar::parse).collect() }
}

pub(crate) fn preferred_hour_cycle(locale: &Locale) -> HourCycle {
    let region = customary_region(locale);
    let for_language = Table::common().get(&format!("hours/{}-{region}", locale.id.language));
    match for_language.or_else(|| Table::common().get(&format!("hours/{region}"))) {
        Some("h") => HourCycle::H12,
        _ => HourCycle::H23,
    }
}

pub(super) fn calendars(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let locale = &receiver(vm, args)?.locale;
    match keyword(locale, key!("ca")) {
        Some(chosen) => array_of_texts(vm, [chosen]),
        None => array_of_texts(vm, preferred_calendars(locale).into_iter().map(Calendar::text)),
    }
}

pub(super) fn collations(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let locale = &receiver(vm, args)?.locale;
    match keyword(locale, key!("co")) {
        Some(chosen) => array_of_texts(vm, [chosen]),
        None => array_of_texts(vm, COLLATIONS.iter().filter(|name| has_collation(&locale.id, name))),
    }
}

pub(super) fn hour_cycles(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let locale = &receiver(vm, args)?.locale;
    array_of_texts(vm, [keyword(locale, key!("hc")).unwrap_or_else(|| preferred_hour_cycle(locale).text().to_owned())])
}

pub(super) fn numbering_systems(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let locale = &receiver(vm, args)?.locale;
    let usual = || Numerals::resolve(None, &locale.id).name.to_owned();
    array_of_texts(vm, [keyword(locale, key!("nu")).unwrap_or_else(usual)])
}

pub(super) fn text_info(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let is_right_to_left = LocaleDirectionality::new_extended().is_right_to_left(&receiver(vm, args)?.locale.id);
    let mut info = Record::new(vm);
    info.text("direction", if is_right_to_left { "rtl" } else { "ltr" })?;
    Ok(info.finish())
}

pub(super) fn time_zones(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let Some(region) = receiver(vm, args)?.locale.id.region else { return Ok(Value::UNDEFINED) };
    let zones = primary_time_zones().filter(|&(_, id)| region_of_zone(id).eq_ignore_ascii_case(region.as_str()));
    array_of_texts(vm, zones.map(|(name, _)| name))
}

/// A zone's id starts with its region, with these exceptions.
fn region_of_zone(id: &str) -> &str {
    match id {
        "jeruslm" => "il",
        "gaza" | "hebron" => "ps",
        "ancur" => "cw",
        "gpmsb" => "mf",
        "gpsbh" => "bl",
        "fimhq" => "ax",
        _ if id == "gmt" || id.starts_with("utc") => "",
        _ => id.get(..2).unwrap_or_default(),
    }
}

pub(super) fn week_info(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let locale = &receiver(vm, args)?.locale;
    let place = LanguageIdentifier { region: Some(customary_region(locale)), ..LanguageIdentifier::UNKNOWN };
    let week = WeekInformation::try_new((&place).into()).expect("every region has the world's week at least");
    let chosen = keyword(locale, key!("fw")).and_then(|name| WEEKDAYS.iter().rposition(|&day| day == name));
    let mut weekend: Vec<i32> = week.weekend().map(|day| day as i32).collect();
    weekend.sort_unstable();
    let weekend = vm.array_from(&weekend.into_iter().map(Value::int32).collect::<Vec<_>>());
    let mut info = Record::new(vm);
    info.integer("firstDay", chosen.map_or(week.first_weekday as i32, |day| day as i32))?;
    info.value("weekend", weekend)?;
    Ok(info.finish())
}
