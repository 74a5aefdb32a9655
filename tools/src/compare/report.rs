//! Formats measurements as Markdown tables. Every ratio is of the first engine to another.

use std::fmt::Write;

use crate::measure::{Cell, Measurement, Problem, Speed};

/// One program's measurements, in the order of the engines.
pub struct Row {
    pub program: String,
    pub cells: Vec<Cell>,
}

impl Row {
    /// The row of a job's first iterations.
    pub fn first_iterations(&self) -> Self {
        let first = |cell: &Cell| {
            let job = cell.clone()?;
            Ok(Measurement { speed: Speed::Time(job.first_iteration.ok_or(Problem::Failed)?), ..job })
        };
        Self { program: self.program.clone(), cells: self.cells.iter().map(first).collect() }
    }
}

/// The geometric mean of all the rows' speed ratios to each other engine, as a line of text.
pub fn overall_means(engines: &[&str], rows: &[&Row]) -> String {
    let mean = |other| format_mean(&rows.iter().map(|row| speed_ratio(row, other)).collect::<Vec<_>>());
    let means: Vec<String> = (1..engines.len()).map(|other| format!("{} × {}", mean(other), engines[other])).collect();
    means.join(", ")
}

/// How many times as fast as engine `other` the first engine was, if both finished.
fn speed_ratio(row: &Row, other: usize) -> Option<f64> {
    Some(row.cells[0].as_ref().ok()?.speed.rate() / row.cells[other].as_ref().ok()?.speed.rate())
}

fn memory_ratio(row: &Row, other: usize) -> Option<f64> {
    Some(row.cells[0].as_ref().ok()?.peak_kilobytes as f64 / row.cells[other].as_ref().ok()?.peak_kilobytes as f64)
}

pub fn format_speed(cell: &Cell) -> String {
    match cell.as_ref().map(|measurement| measurement.speed) {
        Ok(Speed::Score(score)) => format!("{score:.0}"),
        Ok(Speed::Time(time)) if time.as_millis() < 100 => format!("{:.2} ms", time.as_secs_f64() * 1e3),
        Ok(Speed::Time(time)) => format!("{} ms", time.as_millis()),
        Err(Problem::TimedOut) => "time-out".to_owned(),
        Err(Problem::Failed) => "failed".to_owned(),
        Err(Problem::WrongOutput) => "wrong output".to_owned(),
    }
}

fn format_memory(cell: &Cell) -> String {
    cell.as_ref().map_or("-".to_owned(), |measurement| format!("{:.1} MB", measurement.peak_kilobytes as f64 / 1024.0))
}

/// Scores or times. A ratio above 1 means that the first engine is faster.
pub fn speed_table(engines: &[&str], rows: &[Row]) -> String {
    table(engines, rows, "Speed", format_speed, speed_ratio)
}

/// Peak resident memory. A ratio below 1 means that the first engine is smaller.
pub fn memory_table(engines: &[&str], rows: &[Row]) -> String {
    table(engines, rows, "Memory", format_memory, memory_ratio)
}

fn table(
    engines: &[&str],
    rows: &[Row],
    quantity: &str,
    figure: fn(&Cell) -> String,
    ratio: fn(&Row, usize) -> Option<f64>,
) -> String {
    let others = 1..engines.len();
    let ratio_titles = others.clone().map(|other| format!("{quantity} ÷ {}", engines[other]));
    let mut text = line("Program", engines.iter().map(|&name| name.to_owned()).chain(ratio_titles));
    text += &line("---", std::iter::repeat_n("---:".to_owned(), engines.len() + others.len()));
    for row in rows {
        let ratios = others.clone().map(|other| format_ratio(ratio(row, other)));
        text += &line(&row.program, row.cells.iter().map(figure).chain(ratios));
    }
    if rows.len() > 1 && !others.is_empty() {
        let ratios_to = |other| rows.iter().map(|row| ratio(row, other)).collect::<Vec<_>>();
        let blanks = || std::iter::repeat_n(String::new(), engines.len());
        text += &line("**Geometric mean**", blanks().chain(others.clone().map(|other| format_mean(&ratios_to(other)))));
        let (title, worse): (_, fn(f64, f64) -> f64) =
            if quantity == "Speed" { ("**Lowest**", f64::min) } else { ("**Highest**", f64::max) };
        let worst = |other| ratios_to(other).into_iter().flatten().reduce(worse);
        text += &line(title, blanks().chain(others.map(|other| format_ratio(worst(other)))));
    }
    text
}

fn format_ratio(ratio: Option<f64>) -> String {
    ratio.map_or("-".to_owned(), |ratio| format!("{ratio:.2}"))
}

/// The geometric mean of the ratios that exist, with their number if any is missing.
fn format_mean(ratios: &[Option<f64>]) -> String {
    let count = ratios.iter().flatten().count();
    let mean = (ratios.iter().flatten().map(|ratio| ratio.ln()).sum::<f64>() / count as f64).exp();
    match count {
        0 => "-".to_owned(),
        _ if count == ratios.len() => format!("**{mean:.2}**"),
        _ => format!("**{mean:.2}** ({count} of {})", ratios.len()),
    }
}

pub fn line(first: &str, rest: impl Iterator<Item = String>) -> String {
    let mut text = format!("| {first} |");
    for cell in rest {
        write!(text, " {cell} |").expect("writing to a string cannot fail");
    }
    text + "\n"
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn took(milliseconds: u64) -> Cell {
        let speed = Speed::Time(Duration::from_millis(milliseconds));
        Ok(Measurement { speed, first_iteration: None, peak_kilobytes: 1024, output: String::new() })
    }

    #[test]
    fn the_mean_leaves_out_and_counts_unfinished_programs() {
        let rows = [("a", took(200)), ("b", took(800)), ("c", Err(Problem::TimedOut))]
            .map(|(name, peer)| Row { program: name.to_owned(), cells: vec![took(100), peer] });
        let expected = "\
| Program | minijs | V8 | Speed ÷ V8 |
| --- | ---: | ---: | ---: |
| a | 100 ms | 200 ms | 2.00 |
| b | 100 ms | 800 ms | 8.00 |
| c | 100 ms | time-out | - |
| **Geometric mean** |  |  | **4.00** (2 of 3) |
| **Lowest** |  |  | 2.00 |
";
        assert_eq!(speed_table(&["minijs", "V8"], &rows), expected);
    }
}
