//! Source maps in stack traces. A file's map is read when a trace first names that file.

use crate::Layer;
use crate::modules::{path_of, read_source, url_of};
use minijs::Context;
use oxc_sourcemap::{SourceMap, Token};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use url::Url;

const MARK: &str = "//# sourceMappingURL=";

#[derive(Default)]
pub(crate) struct SourceMaps {
    pub is_off: Cell<bool>,
    by_file: RefCell<HashMap<String, Option<Map>>>,
}

struct Map {
    /// In the order of their places in the generated file.
    tokens: Vec<Token>,
    sources: Vec<Option<String>>,
}

pub(crate) fn install(layer: &Rc<Layer>, cx: &mut Context) {
    let layer = layer.clone();
    cx.set_source_mapper(move |file, line, column| {
        if layer.source_maps.is_off.get() || file.starts_with("node:") {
            return None;
        }
        let mut by_file = layer.source_maps.by_file.borrow_mut();
        by_file.entry(file.to_owned()).or_insert_with(|| Map::of(file)).as_ref()?.original_place(line, column)
    });
}

/// Only an ordinary file: a script's name may be that of a pipe, which reading again would wait for.
fn read_file(url: &Url) -> Option<String> {
    let path = path_of(url).ok().filter(|path| url.scheme() == "file" && path.is_file())?;
    read_source(path.to_str()?).ok()
}

impl Map {
    /// A map that is missing or broken counts as none, since the trace is still of use.
    fn of(file: &str) -> Option<Map> {
        let mut base = url_of(file).ok()?;
        let source = read_file(&base)?;
        let reference = source.trim_end().rsplit('\n').take(3).find_map(|line| line.trim().strip_prefix(MARK))?;
        let text = match data_url::DataUrl::process(reference) {
            Ok(inline) => String::from_utf8(inline.decode_to_vec().ok()?.0).ok()?,
            Err(_) => {
                base = base.join(reference).ok()?;
                read_file(&base)?
            }
        };
        let map = SourceMap::from_json_string(&text).ok()?;
        if let Some(root) = map.get_source_root().filter(|root| !root.is_empty()) {
            base = base.join(&format!("{}/", root.trim_end_matches('/'))).ok()?;
        }
        let name = |source: Option<&str>| {
            let url = base.join(source?).ok()?;
            Some(if url.scheme() == "file" { path_of(&url).ok()?.display().to_string() } else { url.into() })
        };
        let mut tokens: Vec<_> = map.get_tokens().collect();
        tokens.sort_by_key(|token| (token.get_dst_line(), token.get_dst_col()));
        Some(Map { tokens, sources: map.get_sources().map(name).collect() })
    }

    /// Lines and columns are counted from 1 here, and from 0 in the map.
    fn original_place(&self, line: u32, column: u32) -> Option<(String, u32, u32)> {
        let place = (line.checked_sub(1)?, column.checked_sub(1)?);
        let after = self.tokens.partition_point(|token| (token.get_dst_line(), token.get_dst_col()) <= place);
        let token = self.tokens[..after].last().filter(|token| token.get_dst_line() == place.0)?;
        let source = self.sources.get(token.get_source_id()? as usize)?.clone()?;
        Some((source, token.get_src_line().saturating_add(1), token.get_src_col().saturating_add(1)))
    }
}
