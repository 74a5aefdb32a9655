//! The tables `zones`, with the names of time zones, and `periods`, which says what name a zone went by at what time.
//!
//! A name belongs to a zone, whose id is like `usnyc`, or to a metazone such as Eastern Time, whose id is a number.

use std::collections::BTreeMap;

use icu_datetime::provider::time_zones::{
    MetazoneGenericNames, MetazoneSpecificNames, TimezoneNamesEssentialsV1, TimezoneNamesGenericLongV1,
    TimezoneNamesGenericShortV1, TimezoneNamesLocationsOverrideV1, TimezoneNamesLocationsRootV1,
    TimezoneNamesSpecificLongV1, TimezoneNamesSpecificShortV1, TimezoneNamesStandardLongV1,
};
use icu_provider::DataLocale;
use icu_time::provider::{Baked, MetazoneMembershipKind, TimeZoneVariant};
use icu_time::zone::ZoneNameTimestamp;
use icu_time::zone::iana::IanaParserExtended;
use zerovec::ule::AsULE;

use crate::source::{double, for_each, load, single};
use crate::tables::{Bundle, Tables};

pub fn add(tables: &mut Tables) {
    let mut locales = BTreeMap::new();
    macro_rules! gather_locales {
        ($($marker:ident)*) => {
            $(for_each::<$marker>(|locale, _, _| locales.extend([(locale.to_string(), *locale)]));)*
        };
    }
    gather_locales! {
        TimezoneNamesEssentialsV1 TimezoneNamesGenericLongV1 TimezoneNamesGenericShortV1
        TimezoneNamesLocationsOverrideV1 TimezoneNamesSpecificLongV1 TimezoneNamesSpecificShortV1
        TimezoneNamesStandardLongV1
    }
    for locale in locales.values() {
        add_names(tables.bundle("zones", locale), locale);
    }
    // British English, for one, does not use the American abbreviations of its parent.
    tables.stop_inheritance("zones");
    add_periods(tables.bundle("periods", &DataLocale::default()));
}

/// A key is an id, then `/`, then `g`, `s` or `d` for a generic, standard or daylight name, in capitals for a long one.
fn add_names(bundle: &mut Bundle, locale: &DataLocale) {
    let essentials = load::<TimezoneNamesEssentialsV1>(locale);
    bundle.insert("offset".into(), single(&essentials.get().offset_pattern));
    bundle.insert("separator".into(), essentials.get().offset_separator.to_string());

    let locations = load::<TimezoneNamesLocationsOverrideV1>(locale);
    for names in [load::<TimezoneNamesLocationsRootV1>(locale).get(), locations.get()] {
        bundle.extend(names.locations.iter().map(|(zone, name)| (zone.as_str().to_owned(), name.to_owned())));
    }
    bundle.insert("location".into(), single(&locations.get().pattern_generic));
    let patterns = [single(&locations.get().pattern_standard), single(&locations.get().pattern_daylight)];
    // The root's patterns, such as `{0} (+1)`, are no names.
    if !patterns[0].contains("(+") {
        bundle.insert("specific-location".into(), patterns.join("|"));
    }
    bundle.insert("partial-location".into(), double(&locations.get().pattern_partial_location));

    let standard = load::<TimezoneNamesStandardLongV1>(locale);
    add_generic(bundle, standard.get(), 'G');
    add_generic(bundle, load::<TimezoneNamesGenericLongV1>(locale).get(), 'G');
    add_generic(bundle, load::<TimezoneNamesGenericShortV1>(locale).get(), 'g');

    let specific = load::<TimezoneNamesSpecificLongV1>(locale);
    add_specific(bundle, specific.get(), ['S', 'D']);
    add_specific(bundle, load::<TimezoneNamesSpecificShortV1>(locale).get(), ['s', 'd']);
    for metazone in specific.get().use_standard.iter() {
        // With no name here, the standard name is the same as the name by location.
        let name = standard.get().defaults.get(&metazone).unwrap_or("=");
        bundle.insert(format!("{metazone}/S"), name.to_owned());
    }
}

fn add_generic(bundle: &mut Bundle, names: &MetazoneGenericNames, kind: char) {
    for (metazone, name) in names.defaults.iter() {
        bundle.insert(format!("{metazone}/{kind}"), name.to_owned());
    }
    for (zone, name) in names.overrides.iter() {
        bundle.insert(format!("{}/{kind}", zone.as_str()), name.to_owned());
    }
}

fn add_specific(bundle: &mut Bundle, names: &MetazoneSpecificNames, [standard, daylight]: [char; 2]) {
    let kind = |variant| if variant == TimeZoneVariant::Standard { standard } else { daylight };
    for (key, name) in names.defaults.iter() {
        let (metazone, variant) = <(icu_time::provider::MetazoneId, TimeZoneVariant)>::from_unaligned(*key);
        bundle.insert(format!("{metazone}/{}", kind(variant)), name.to_owned());
    }
    for (key, name) in names.overrides.iter() {
        let (zone, variant) = <(icu_time::TimeZone, TimeZoneVariant)>::from_unaligned(*key);
        bundle.insert(format!("{}/{}", zone.as_str(), kind(variant)), name.to_owned());
    }
}

/// An IANA name gives the zone's id and its primary name. An id gives the periods, each with its first second, its
/// standard offset, its metazone, and how its summer time differs from the metazone's.
fn add_periods(bundle: &mut Bundle) {
    let periods = Baked::SINGLETON_TIMEZONE_PERIODS_V1;
    for zone in IanaParserExtended::new().iter_all() {
        let id = zone.time_zone.as_str();
        bundle.insert(zone.normalized.to_owned(), format!("{id}|{}", zone.canonical));
        let Some(changes) = periods.index.get(id).and_then(|index| periods.list.get(index)) else { continue };
        let starts = [ZoneNameTimestamp::far_in_past()].into_iter().chain(changes.variable.iter().map(|(at, ..)| at.0));
        let list = starts.map(|start| {
            let (offsets, metazone) = periods.get(zone.time_zone, start).expect("the zone has periods");
            let kind = match metazone.map(|info| info.kind) {
                Some(MetazoneMembershipKind::CustomTransitions) => "own-days",
                Some(MetazoneMembershipKind::CustomVariants) => "own-names",
                _ => "",
            };
            let metazone = metazone.map(|info| info.id.to_string()).unwrap_or_default();
            format!("{}|{}|{metazone}|{kind}", epoch_seconds(start), offsets.standard.to_seconds())
        });
        bundle.insert(id.to_owned(), list.collect::<Vec<_>>().join("\t"));
    }
}

fn epoch_seconds(timestamp: ZoneNameTimestamp) -> i64 {
    const DAYS_BEFORE_1970: i64 = 719_163;
    let utc = timestamp.to_zoned_date_time_iso();
    let days = utc.date.to_rata_die().to_i64_date() - DAYS_BEFORE_1970;
    ((days * 24 + i64::from(utc.time.hour.number())) * 60 + i64::from(utc.time.minute.number())) * 60
}
