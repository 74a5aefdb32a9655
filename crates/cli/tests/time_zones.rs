//! The local time zone, as `Date` and `Temporal` see it.

use std::process::Command;

fn evaluate(variables: &[(&str, &str)], code: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_minijs"));
    let output = command.envs(variables.iter().copied()).args(["-p", code]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

const SUMMER_AND_WINTER: &str = "[6, 0].map(month => new Date(2020, month, 1).getTimezoneOffset()).join()";

#[test]
#[cfg(feature = "temporal")]
fn date_and_temporal_have_the_same_offsets() {
    let code = "const days = Array.from({ length: 300 }, (_, n) => new Date(Date.UTC(1975, 0, 1 + n * 89)));
        const offset = date => date.toTemporalInstant().toZonedDateTimeISO(Temporal.Now.timeZoneId()).offsetNanoseconds;
        days.filter(date => offset(date) !== -60e9 * date.getTimezoneOffset()).length";
    for zone in ["America/Vancouver", "Africa/Casablanca", "Europe/Dublin", "US/Eastern", "asia/kolkata"] {
        assert_eq!(evaluate(&[("TZ", zone)], code), "0", "{zone}");
    }
}

#[test]
#[cfg(feature = "temporal")]
fn a_remembered_offset_ends_where_the_zone_changes() {
    // Each half hour of two years in turn, as an instant and as the time on a clock.
    let code = "const zone = Temporal.Now.timeZoneId();
        let wrong = 0;
        for (let time = Date.UTC(2010, 0, 1); time < Date.UTC(2012, 0, 2); time += 1800e3) {
            const date = new Date(time), there = date.toTemporalInstant().toZonedDateTimeISO(zone);
            wrong += there.offsetNanoseconds !== -60e9 * date.getTimezoneOffset();
            date.setDate(date.getDate() + 1);
            wrong += there.add({ days: 1 }).epochMilliseconds !== date.getTime();
        }
        wrong";
    for zone in ["Pacific/Apia", "Australia/Lord_Howe"] {
        assert_eq!(evaluate(&[("TZ", zone)], code), "0", "{zone}");
    }
}

#[test]
fn named_zones_do_not_come_from_the_system() {
    // A system database in which Berlin's file is not a zone at all.
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("Europe")).unwrap();
    std::fs::write(folder.path().join("Europe/Berlin"), "TZif").unwrap();
    let variables = [("TZ", "Europe/Berlin"), ("TZDIR", folder.path().to_str().unwrap())];
    assert_eq!(evaluate(&variables, SUMMER_AND_WINTER), "-120,-60");
}

#[test]
fn the_variable_may_be_a_posix_rule_or_empty() {
    assert_eq!(evaluate(&[("TZ", "AAA3BBB,M3.2.0,M11.1.0")], SUMMER_AND_WINTER), "120,180");
    assert_eq!(evaluate(&[("TZ", "")], SUMMER_AND_WINTER), "0,0");
}
