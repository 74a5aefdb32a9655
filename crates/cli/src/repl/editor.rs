//! Reading from a terminal: the line editor, its history, Ctrl-C, and output that comes while the prompt is showing.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use minijs::InterruptHandle;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, ExternalPrinter};

use super::highlight::highlight;
use super::reader::{Event, Request};
use crate::output;
use crate::shell::Cleanup;
use crate::system::TerminalMode;

const HISTORY_LENGTH: usize = 1000;
const END_BRACKETED_PASTE: &str = "\x1b[?2004l";

type Editor = rustyline::Editor<Assistant, FileHistory>;

/// Completes and colours the line.
pub(super) struct Assistant {
    pub events: Sender<Event>,
    /// The earlier lines of the input.
    pub unfinished: String,
}

impl Highlighter for Assistant {
    fn highlight<'line>(&self, line: &'line str, _cursor: usize) -> Cow<'line, str> {
        highlight(&self.unfinished, line).into()
    }

    fn highlight_char(&self, _line: &str, _cursor: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl rustyline::hint::Hinter for Assistant {
    type Hint = String;
}

impl rustyline::validate::Validator for Assistant {}

impl rustyline::Helper for Assistant {}

/// The engine's hold on the terminal.
pub(super) struct Terminal {
    original_mode: TerminalMode,
    is_editing: Arc<AtomicBool>,
    /// Takes text to show above the prompt, if the output is a terminal that can.
    above_prompt: Option<SyncSender<String>>,
}

impl Terminal {
    pub fn begin_prompt(&self) {
        output::end_line();
        self.is_editing.store(true, Ordering::SeqCst);
        let (Some(above_prompt), is_editing) = (self.above_prompt.clone(), self.is_editing.clone()) else { return };
        // The editor takes no text once it has its line, so a plain `send` could wait for ever.
        output::divert(Some(Box::new(move |text| {
            while is_editing.load(Ordering::SeqCst) {
                match above_prompt.try_send(text.to_owned()) {
                    Err(TrySendError::Full(_)) => thread::sleep(Duration::from_micros(200)),
                    sent => return sent.is_ok(),
                }
            }
            false
        })));
    }

    pub fn end_prompt(&self) {
        output::divert(None);
    }

    /// Puts the terminal back as it was, for a process that ends while the editor has it.
    pub fn abandon_prompt(&self) {
        self.end_prompt();
        output::flush();
        self.restorer()();
    }

    /// Does that from any thread, if the editor has the terminal then.
    pub fn restorer(&self) -> Cleanup {
        let mode = self.original_mode;
        let (is_editing, is_output) = (self.is_editing.clone(), self.above_prompt.is_some());
        Box::new(move || {
            if !is_editing.load(Ordering::SeqCst) {
                return;
            }
            // The terminal may be gone, and then there is nothing to put back.
            let _ = mode.restore();
            if is_output {
                let _ = writeln!(io::stderr(), "{END_BRACKETED_PASTE}");
            }
        })
    }
}

pub(super) fn start(
    requests: Receiver<Request>,
    events: Sender<Event>,
    interrupt: InterruptHandle,
) -> io::Result<(JoinHandle<()>, Terminal)> {
    let (signals, on_signal) = (events.clone(), interrupt.clone());
    ctrlc::set_handler(move || {
        on_signal.interrupt();
        // Nobody is listening if the session has just ended.
        let _ = signals.send(Event::Signal);
    })
    .map_err(io::Error::other)?;

    let mut editor = new_editor(events.clone()).map_err(io::Error::other)?;
    let printer = editor.create_external_printer().ok().filter(|_| io::IsTerminal::is_terminal(&io::stdout()));
    let terminal = Terminal {
        original_mode: TerminalMode::current()?,
        is_editing: Arc::default(),
        above_prompt: printer.map(start_printing).transpose()?,
    };
    let is_editing = terminal.is_editing.clone();
    let serve = move || {
        let history = history_path();
        // A history that cannot be read or written is not worth stopping for.
        let _ = history.as_ref().map(|path| editor.load_history(path));
        for request in requests {
            match request {
                Request::Line { unfinished } => {
                    let event = read_line(&mut editor, unfinished, &interrupt);
                    is_editing.store(false, Ordering::SeqCst);
                    let _ = events.send(event);
                }
                Request::Remember(input) => {
                    let _ = editor.add_history_entry(input);
                    let _ = history.as_ref().map(|path| editor.append_history(path));
                }
            }
        }
    };
    Ok((thread::Builder::new().spawn(serve)?, terminal))
}

fn new_editor(events: Sender<Event>) -> rustyline::Result<Editor> {
    let is_redirected = !io::IsTerminal::is_terminal(&io::stdout());
    let config = Config::builder()
        .max_history_size(HISTORY_LENGTH)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .color_mode(if output::wants_colors(&io::stdout()) { ColorMode::Enabled } else { ColorMode::Disabled })
        .behavior(if is_redirected { Behavior::PreferTerm } else { Behavior::Stdio });
    let mut editor = Editor::with_config(config.build())?;
    editor.set_helper(Some(Assistant { events, unfinished: String::new() }));
    Ok(editor)
}

fn start_printing(mut printer: impl ExternalPrinter + Send + 'static) -> io::Result<SyncSender<String>> {
    let (sender, texts) = mpsc::sync_channel(1);
    thread::Builder::new().spawn(move || texts.into_iter().try_for_each(|text| printer.print(text)))?;
    Ok(sender)
}

/// An empty `MINIJS_HISTORY` turns the file off.
fn history_path() -> Option<PathBuf> {
    match std::env::var_os("MINIJS_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => Some(std::env::home_dir()?.join(".minijs_history")),
    }
}

fn read_line(editor: &mut Editor, unfinished: String, interrupt: &InterruptHandle) -> Event {
    let prompt = if unfinished.is_empty() { "> " } else { "... " };
    editor.helper_mut().expect("the editor is made with its assistant").unfinished = unfinished;
    match editor.readline(prompt) {
        Ok(line) => Event::Line(line),
        Err(ReadlineError::Interrupted) => {
            // A timer may be running.
            interrupt.interrupt();
            Event::Interrupt
        }
        Err(ReadlineError::Eof) => {
            interrupt.interrupt();
            Event::End
        }
        Err(ReadlineError::Io(error)) => Event::of_error(&error),
        Err(error) => Event::Unreadable(error.to_string()),
    }
}
