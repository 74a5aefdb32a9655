//! `URL`. The `url` crate does the parsing, and its `quirks` module has the standard's getters and setters.

mod iterator;
mod search_params;

use std::cell::RefCell;

use ::url::quirks;
use minijs_heap::ExternalBytes;
use minijs_object::{Args, Attributes, ErrorKind, Field, Gc, Instance, JsResult, Object, Throw, Value, Vm, payload};

pub(crate) use self::iterator::{copy_of_iterator, step as step_iterator};
use self::search_params::SearchParams;
pub(crate) use self::search_params::{SEARCH_PARAMS, names_and_values};
use crate::idl::{Interface, attribute, operation, read_only, required, required_string};
use crate::support::charge;

struct Url {
    /// Its query is out of date while `params` has changes. So a run of changes does not write it out each time.
    record: RefCell<::url::Url>,
    /// Made when first asked for.
    params: Field<Option<Gc<Instance<SearchParams>>>>,
    memory: ExternalBytes,
}
payload!(Url, "URL", { params });

/// An attribute with the getter and the setter of these names in `quirks`. A setter ignores a value that is not valid.
macro_rules! component {
    ($get:ident, $set:ident) => {
        attribute(
            concat!("URL.prototype.", stringify!($get)),
            |vm, args| read(vm, args, quirks::$get),
            |vm, args| write(vm, args, quirks::$set),
        )
    };
}

pub(crate) static URL: Interface = Interface::new("URL", 1, construct)
    .statics(&[
        operation("URL.canParse", 1, |vm, args| Ok(parse_arguments(vm, args)?.is_ok().into())),
        operation("URL.parse", 1, |vm, args| {
            let Ok(record) = parse_arguments(vm, args)? else { return Ok(Value::NULL) };
            let prototype = URL.prototype(vm);
            new_url(vm, prototype, record)
        }),
    ])
    .members(&[
        operation("URL.prototype.toString", 0, |vm, args| read(vm, args, quirks::href)),
        attribute("URL.prototype.href", |vm, args| read(vm, args, quirks::href), set_href),
        read_only("URL.prototype.origin", |vm, args| {
            let origin = quirks::origin(&this_url(vm, args)?.record.borrow());
            vm.try_string(&origin).map(Value::from)
        }),
        component!(protocol, set_protocol),
        component!(username, set_username),
        component!(password, set_password),
        component!(host, set_host),
        component!(hostname, set_hostname),
        component!(port, set_port),
        component!(pathname, set_pathname),
        attribute(
            "URL.prototype.search",
            |vm, args| read(vm, args, quirks::search),
            |vm, args| write(vm, args, quirks::set_search).and_then(|_| reload_params(vm, args)),
        ),
        read_only("URL.prototype.searchParams", search_params),
        component!(hash, set_hash),
        operation("URL.prototype.toJSON", 0, |vm, args| read(vm, args, quirks::href)),
    ]);

/// What could not be parsed.
struct Invalid {
    input: String,
    base: Option<String>,
}

impl Invalid {
    fn throw(self, vm: &mut Vm) -> Throw {
        let error = vm.new_error(ErrorKind::TypeError, "Invalid URL");
        for (name, text) in [("code", Some("ERR_INVALID_URL".into())), ("input", Some(self.input)), ("base", self.base)]
        {
            let Some(text) = text else { continue };
            let key = vm.key(name);
            let Ok(text) = vm.try_string(&text) else { return Throw };
            error.add(vm, key, text.into(), Attributes::DEFAULT);
        }
        vm.throw(error.into())
    }
}

fn parse_arguments(vm: &mut Vm, args: Args) -> JsResult<Result<::url::Url, Invalid>> {
    let input = required_string(vm, args, 0, "url")?;
    let base = args.get(1).defined().map(|base| base.to_rust_string(vm)).transpose()?;
    let parsed = match &base {
        Some(base) => ::url::Url::parse(base).and_then(|base| base.join(&input)),
        None => ::url::Url::parse(&input),
    };
    Ok(parsed.map_err(|_| Invalid { input, base }))
}

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = URL.prototype_for_new(vm, args)?;
    let record = parse_arguments(vm, args)?.map_err(|invalid| invalid.throw(vm))?;
    new_url(vm, prototype, record)
}

fn new_url(vm: &mut Vm, prototype: Gc<Object>, record: ::url::Url) -> JsResult<Value> {
    let memory = vm.heap.external_bytes(0);
    charge(vm, &memory, record.as_str().len())?;
    Ok(vm.new_payload(prototype, Url { record: record.into(), params: Field::new(None), memory }).to_value())
}

impl Url {
    fn change<T>(&self, vm: &mut Vm, change: impl FnOnce(&mut ::url::Url) -> T) -> JsResult<T> {
        let result = change(&mut self.record.borrow_mut());
        let length = self.record.borrow().as_str().len();
        charge(vm, &self.memory, length).map(|()| result)
    }
}

/// The receiver, with its query up to date.
fn this_url(vm: &mut Vm, args: Args) -> JsResult<Gc<Instance<Url>>> {
    let url = args.this_payload::<Url>(vm)?;
    if let Some(params) = url.params.get()
        && params.has_changed.get()
    {
        let query = params.serialize(vm)?;
        params.has_changed.set(false);
        url.change(vm, |record| record.set_query(Some(query.as_str()).filter(|query| !query.is_empty())))?;
    }
    Ok(url)
}

fn read(vm: &mut Vm, args: Args, part: fn(&::url::Url) -> &str) -> JsResult<Value> {
    let url = this_url(vm, args)?;
    let record = url.record.borrow();
    vm.try_string(part(&record)).map(Value::from)
}

fn write<T>(vm: &mut Vm, args: Args, set: fn(&mut ::url::Url, &str) -> T) -> JsResult<Value> {
    let text = required(vm, args, 0, "value")?.to_rust_string(vm)?;
    this_url(vm, args)?.change(vm, |record| set(record, &text))?;
    Ok(Value::UNDEFINED)
}

fn set_href(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let input = required_string(vm, args, 0, "value")?;
    match this_url(vm, args)?.change(vm, |record| quirks::set_href(record, &input))? {
        Ok(()) => reload_params(vm, args),
        Err(_) => Err(Invalid { input, base: None }.throw(vm)),
    }
}

/// Makes the receiver's `searchParams`, if it has them, match its query.
fn reload_params(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let url = args.this_payload::<Url>(vm)?;
    if let Some(params) = url.params.get() {
        params.load(vm, url.record.borrow().query().unwrap_or_default())?;
    }
    Ok(Value::UNDEFINED)
}

fn search_params(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let url = args.this_payload::<Url>(vm)?;
    if let Some(params) = url.params.get() {
        return Ok(params.to_value());
    }
    let prototype = SEARCH_PARAMS.prototype(vm);
    let params = SearchParams::create(vm, prototype);
    url.params.set(url, Some(params));
    reload_params(vm, args).map(|_| params.to_value())
}
