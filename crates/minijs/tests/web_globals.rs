//! The web globals, as an embedder installs them.

use minijs::{Engine, ErrorKind, Global, Options, Value};

fn engine_with(options: Options, groups: &[Global]) -> Engine {
    let mut engine = Engine::with_options(options).unwrap();
    groups.iter().for_each(|&group| engine.install(group).unwrap());
    engine
}

fn engine(groups: &[Global]) -> Engine {
    engine_with(Options::default(), groups)
}

#[test]
fn a_realm_has_only_the_groups_that_were_installed_in_it() {
    const PRESENT: &str = "['URL', 'Event', 'crypto', 'performance'].filter(name => name in globalThis).join()";
    let mut engine = engine(&[Global::Url, Global::Crypto]);
    assert_eq!(engine.eval::<String>(PRESENT).unwrap(), "URL,crypto");
    let other = engine.new_realm().unwrap();
    assert_eq!(engine.in_realm(&other, |context| context.eval::<String>(PRESENT)).unwrap(), "");
}

#[test]
fn a_global_belongs_to_its_own_realm_whichever_touches_it_first() {
    let mut engine = engine(&[]);
    let other = engine.new_realm().unwrap();
    let global = engine.in_realm(&other, |context| context.install(Global::Url).map(|()| context.global())).unwrap();
    engine.set_global("other", global).unwrap();
    assert!(engine.eval::<bool>("new other.URL('a:b') instanceof other.Object").unwrap());
}

#[test]
fn installing_replaces_a_global_even_after_code_has_missed_or_read_it() {
    let mut engine = engine(&[]);
    engine.eval::<()>("globalThis.btoa = 1; const types = () => typeof atob + typeof btoa; types(); types()").unwrap();
    engine.eval::<()>("Object.defineProperty(globalThis, 'Blob', { value: 1 })").unwrap();
    assert!(engine.install(Global::Blob).is_err());
    engine.install(Global::Base64).unwrap();
    assert_eq!(engine.eval::<String>("types()").unwrap(), "functionfunction");
}

#[test]
fn with_no_scheduler_messages_come_as_jobs_and_timeouts_are_refused() {
    let mut engine = engine(&[Global::Events, Global::Messaging]);
    let send = "var got; const { port1, port2 } = new MessageChannel(); port2.onmessage = e => got = e.data;
        port1.postMessage(7); got";
    assert_eq!(engine.eval::<Option<i32>>(send).unwrap(), None);
    engine.run_jobs().unwrap();
    assert_eq!(engine.eval::<i32>("got").unwrap(), 7);
    let error = engine.eval::<()>("AbortSignal.timeout(1)").unwrap_err();
    assert_eq!((error.name(), error.message()), (Some("NotSupportedError"), "This host has no timers"));
}

#[test]
fn a_scheduler_is_told_the_delay_and_whether_to_wait() {
    let mut engine = engine(&[Global::Events]);
    let scheduler: Value = engine.eval("var asked; (...all) => { asked = all }").unwrap();
    engine.set_task_scheduler(&scheduler).unwrap();
    let script = "const signal = AbortSignal.timeout(50); const before = signal.aborted; asked[0]();
        [asked[1], asked[2], before, signal.aborted].join()";
    assert_eq!(engine.eval::<String>(script).unwrap(), "50,false,false,true");
}

#[test]
fn the_exception_of_a_listener_spares_the_others_and_reaches_the_host() {
    let mut engine = engine(&[Global::Events]);
    let script = "const target = new EventTarget(); let calls = 0;
        for (const name of ['one', 'two']) target.addEventListener('a', () => { if (++calls == 1) throw new Error(name) });
        target.dispatchEvent(new Event('a')); calls";
    assert_eq!(engine.eval::<i32>(script).unwrap(), 2);
    assert_eq!(engine.run_jobs().unwrap_err().message(), "one");
}

#[test]
fn what_web_objects_hold_counts_toward_the_heap_limit() {
    for fill in [
        "const params = new URLSearchParams(); for (;;) params.append('a', text)",
        "for (const urls = [];;) urls.push(new URL('a:' + text))",
        "for (let blob = new Blob([text]);;) blob = new Blob([blob, blob])",
    ] {
        let mut options = Options::default();
        options.heap_limit = Some(4 << 20);
        let outcome = engine_with(options, Global::ALL).eval::<()>(&format!("const text = 'x'.repeat(20000); {fill}"));
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::HeapLimit, "{fill}");
    }
}

#[test]
fn a_console_can_write_through_a_script() {
    let mut engine = engine(&[]);
    let write: Value = engine.eval("var out = ''; (text, isError) => { out += (isError ? '!' : '') + text }").unwrap();
    let options: Value = engine.eval("() => ({ depth: 0, groupIndentation: 1 })").unwrap();
    let console = engine.new_console(&write, &options).unwrap();
    engine.set_global("quiet", console).unwrap();
    let printed: String = engine.eval("quiet.group('g'); quiet.warn('%d', 1, [[2]]); out").unwrap();
    assert_eq!(printed, "g\n! 1 [ [Array] ]\n");
}
