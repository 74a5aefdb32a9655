//! The thread that reads lines, and the engine's side of the talk with it. It reads only when it is asked to, so that
//! a script's `readline` can have standard input in between.

use crate::shell::Cleanup;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use minijs::InterruptHandle;

use super::editor::{self, Terminal};

/// What the engine's thread asks of the reader.
pub(super) enum Request {
    /// Read a line that continues this text, which may be empty.
    Line { unfinished: String },
    /// Add an input to the history.
    Remember(String),
}

/// What the engine's thread waits for.
pub(super) enum Event {
    Line(String),
    /// Ctrl-C at the prompt.
    Interrupt,
    End,
    /// A line that is not UTF-8.
    Undecodable,
    Unreadable(String),
    /// Ctrl-C while no prompt is showing.
    Signal,
    /// The editor wants the names of the properties of the value at a path from the globals.
    Complete {
        path: Vec<String>,
        reply: Sender<Vec<String>>,
    },
}

impl Event {
    pub fn of_error(error: &io::Error) -> Self {
        if error.kind() == io::ErrorKind::InvalidData {
            Event::Undecodable
        } else {
            Event::Unreadable(error.to_string())
        }
    }
}

pub(super) struct Reader {
    pub events: Receiver<Event>,
    /// Dropped first, which ends the thread.
    requests: Option<Sender<Request>>,
    thread: Option<JoinHandle<()>>,
    terminal: Option<Terminal>,
    is_asking: bool,
}

impl Reader {
    pub fn start(interrupt: InterruptHandle) -> Result<Self, String> {
        let (event_sender, events) = mpsc::channel();
        let (requests, request_receiver) = mpsc::channel();
        let started = if io::stdin().is_terminal() {
            editor::start(request_receiver, event_sender, interrupt).map(|(thread, terminal)| (thread, Some(terminal)))
        } else {
            let read = move || read_piped(&request_receiver, &event_sender);
            thread::Builder::new().spawn(read).map(|thread| (thread, None))
        };
        let (thread, terminal) = started.map_err(|error| format!("cannot start the REPL: {error}"))?;
        Ok(Self { events, requests: Some(requests), thread: Some(thread), terminal, is_asking: false })
    }

    pub fn is_interactive(&self) -> bool {
        self.terminal.is_some()
    }

    pub fn terminal_restorer(&self) -> Option<Cleanup> {
        self.terminal.as_ref().map(Terminal::restorer)
    }

    /// Has a line read. Until [`Reader::end_asking`], output goes above the prompt.
    pub fn ask(&mut self, unfinished: &str) {
        self.is_asking = true;
        self.terminal.as_ref().inspect(|terminal| terminal.begin_prompt());
        self.send(Request::Line { unfinished: unfinished.to_owned() });
    }

    pub fn end_asking(&mut self) {
        self.is_asking = false;
        self.terminal.as_ref().inspect(|terminal| terminal.end_prompt());
    }

    pub fn remember(&self, input: &str) {
        self.send(Request::Remember(input.to_owned()));
    }

    fn send(&self, request: Request) {
        // If the thread is gone, it has said why in its last event.
        let _ = self.requests.as_ref().map(|requests| requests.send(request));
    }
}

impl Drop for Reader {
    /// Lets the thread finish writing the history, unless it is blocked in a read.
    fn drop(&mut self) {
        self.requests = None;
        match (&self.terminal, self.thread.take()) {
            (Some(terminal), _) if self.is_asking => terminal.abandon_prompt(),
            (Some(_), Some(thread)) => drop(thread.join()),
            _ => {}
        }
    }
}

fn read_piped(requests: &Receiver<Request>, events: &Sender<Event>) {
    for _ in requests.iter().filter(|request| matches!(request, Request::Line { .. })) {
        let event = match crate::input::read_line() {
            Ok(Some(line)) => Event::Line(line),
            Ok(None) => Event::End,
            Err(error) => Event::of_error(&error),
        };
        if events.send(event).is_err() {
            return;
        }
    }
}
