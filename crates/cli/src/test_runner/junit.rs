//! The report in JUnit's XML format, which CI services read.

use std::io;
use std::path::Path;

use minijs_harness::{Outcome, Record};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

/// Writes one suite with a case for each record. A known failure counts as skipped, and an unexpected pass as failed.
pub(super) fn write(path: &Path, records: &[Record]) -> io::Result<()> {
    let count = |kind| records.iter().filter(|record| verdict(record).is_some_and(|(own, _)| own == kind)).count();
    let counts = [("tests", records.len()), ("failures", count("failure")), ("skipped", count("skipped"))]
        .map(|(name, count)| (name, count.to_string()));
    let counts = || counts.iter().map(|(name, count)| (*name, count.as_str()));

    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer.create_element("testsuites").with_attributes(counts()).write_inner_content(|writer| {
        let suite = writer.create_element("testsuite").with_attribute(("name", "minijs")).with_attributes(counts());
        suite.write_inner_content(|writer| records.iter().try_for_each(|record| write_case(writer, record))).map(drop)
    })?;
    std::fs::write(path, writer.into_inner())
}

/// The element that says why a case did not simply pass, and its message.
fn verdict(record: &Record) -> Option<(&'static str, &str)> {
    match (&record.outcome, record.is_unexpected()) {
        (Outcome::Passed, false) => None,
        (Outcome::Passed, true) => Some(("failure", "passed, but is listed as a known failure")),
        (Outcome::Failed(failure), true) => Some(("failure", &failure.reason)),
        (Outcome::Failed(_), false) => Some(("skipped", "known failure")),
        (Outcome::Skipped, _) => Some(("skipped", "its flags contradict the variant")),
    }
}

fn write_case(writer: &mut Writer<Vec<u8>>, record: &Record) -> io::Result<()> {
    let (name, time) = (printable(&record.name), format!("{:.3}", record.elapsed.as_secs_f64()));
    let case =
        writer.create_element("testcase").with_attributes([("classname", "minijs"), ("name", &name), ("time", &time)]);
    let Some((kind, message)) = verdict(record) else { return case.write_empty().map(drop) };
    let output =
        if let Outcome::Failed(failure) = &record.outcome { printable(&failure.output) } else { String::new() };
    case.write_inner_content(|writer| {
        let element = writer.create_element(kind).with_attribute(("message", message));
        element.write_text_content(BytesText::new(&output)).map(drop)
    })
    .map(drop)
}

/// Replaces the characters that XML has no way to write.
fn printable(text: &str) -> String {
    text.replace(
        |c| matches!(c, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}'),
        "\u{FFFD}",
    )
}
