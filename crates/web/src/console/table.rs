//! `console.table`.

use crate::inspect::{InspectOptions, inspect, visible_width};
use crate::support::{class_of, collection_items, preview_iterator};
use minijs_object::{Gc, JsResult, Object, Value, Vm};

/// How many elements of an array a cell shows.
const ITEMS_IN_A_CELL: usize = 3;
/// An object with more keys than this is only named.
const KEYS_IN_A_CELL: usize = 2;

/// Columns under their headings. A column may be shorter than the first.
struct Table {
    columns: Vec<(String, Vec<String>)>,
    options: InspectOptions,
}

impl Table {
    fn put(&mut self, heading: &str, row: usize, text: String) {
        let index = self.columns.iter().position(|(known, _)| known == heading).unwrap_or(self.columns.len());
        if index == self.columns.len() {
            self.columns.push((heading.to_owned(), Vec::new()));
        }
        let cells = &mut self.columns[index].1;
        cells.resize(cells.len().max(row + 1), String::new());
        cells[row] = text;
    }

    fn put_value(&mut self, vm: &mut Vm, heading: &str, row: usize, value: Value) -> JsResult<()> {
        let mut options = self.options;
        if let Some(object) = value.as_object().filter(|object| !object.is_array() && !object.is_callable())
            && object.enumerable_own_keys(vm)?.len() > KEYS_IN_A_CELL
        {
            options.depth = -1.0;
        }
        inspect(vm, value, &options).map(|text| self.put(heading, row, text))
    }

    /// `items` has keys and values in turn if they `are_pairs`.
    fn fill_from_items(&mut self, vm: &mut Vm, items: &[Value], are_pairs: bool) -> JsResult<()> {
        let headings: &[&str] = if are_pairs { &["Key", "Values"] } else { &["Values"] };
        self.columns.push(("(iteration index)".to_owned(), Vec::new()));
        for (row, entry) in items.chunks(headings.len()).enumerate() {
            self.put_value(vm, "(iteration index)", row, row.into())?;
            headings.iter().zip(entry).try_for_each(|(heading, &value)| self.put_value(vm, heading, row, value))?;
        }
        Ok(())
    }

    fn fill_from_properties(&mut self, vm: &mut Vm, data: Gc<Object>, wanted: Option<Vec<String>>) -> JsResult<()> {
        self.columns.push(("(index)".to_owned(), Vec::new()));
        self.columns.extend(wanted.iter().flatten().map(|heading| (heading.clone(), Vec::new())));
        let mut primitives = Vec::new();
        for (row, &key) in data.enumerable_own_keys(vm)?.iter().enumerate() {
            self.put("(index)", row, key.to_string());
            let item = data.get(vm, key)?;
            let Some(record) = item.as_object() else {
                primitives.push((row, inspect(vm, item, &self.options)?));
                continue;
            };
            for &field in record.enumerable_own_keys(vm)?.iter() {
                if wanted.as_ref().is_none_or(|wanted| wanted.contains(&field.to_string())) {
                    let value = record.get(vm, field)?;
                    self.put_value(vm, &field.to_string(), row, value)?;
                }
            }
        }
        primitives.into_iter().for_each(|(row, text)| self.put("Values", row, text));
        Ok(())
    }

    fn draw(&self, vm: &mut Vm) -> JsResult<String> {
        let widest = |(heading, cells): &(String, Vec<String>)| {
            let mut texts = cells.iter().chain([heading]);
            texts.try_fold(0, |widest, text| vm.poll_interrupts().map(|()| visible_width(text).max(widest)))
        };
        let widths = self.columns.iter().map(widest).collect::<JsResult<Vec<_>>>()?;
        let rule = |left, middle, right| {
            format!(
                "{left}{}{right}",
                widths.iter().map(|width| "─".repeat(width + 2)).collect::<Vec<_>>().join(middle)
            )
        };
        let line = |row: Option<usize>| {
            let cells = self.columns.iter().zip(&widths).map(|((heading, cells), width)| {
                let text = row.map_or(Some(heading), |row| cells.get(row)).map_or("", String::as_str);
                format!("│ {text}{} ", " ".repeat(width - visible_width(text)))
            });
            cells.collect::<String>() + "│"
        };
        let mut lines = vec![rule("┌", "┬", "┐"), line(None), rule("├", "┼", "┤")];
        for row in 0..self.columns[0].1.len() {
            lines.push(line(Some(row)));
            vm.poll_interrupts()?;
        }
        lines.push(rule("└", "┴", "┘"));
        Ok(lines.join("\n"))
    }
}

/// Draws the entries of `data`, with only the columns that `wanted` lists if that is defined.
pub(super) fn table(vm: &mut Vm, data: Gc<Object>, wanted: Value, colors: bool) -> JsResult<String> {
    let options = InspectOptions {
        depth: 0.0,
        colors,
        max_items: ITEMS_IN_A_CELL,
        line_width: usize::MAX,
        ..InspectOptions::default()
    };
    let mut table = Table { columns: Vec::new(), options };
    if matches!(class_of(data), "Map" | "Set") {
        let (items, _) = collection_items(vm, data, usize::MAX)?;
        table.fill_from_items(vm, &items, class_of(data) == "Map")?;
    } else if let Some(preview) = preview_iterator(vm, data, usize::MAX)? {
        table.fill_from_items(vm, &preview.items, preview.gives_pairs)?;
    } else {
        let wanted = wanted.defined().map(|list| list.iterate_to_list(vm)).transpose()?;
        let wanted = wanted.map(|list| list.iter().map(|name| name.to_rust_string(vm)).collect()).transpose()?;
        table.fill_from_properties(vm, data, wanted)?;
    }
    table.draw(vm)
}
