//! What `node:os` and `node:process` ask of the system.

use super::{Exports, FileName, Outcome};
use crate::system::{self, machine, process};
use minijs::{Context, Result, Serde, Value};

pub(crate) fn create(cx: &mut Context) -> Result<Value> {
    let mut os = Exports::new(cx)?;
    os.value("platform", machine::platform())?;
    os.value("arch", machine::architecture())?;
    os.value("pid", std::process::id())?;
    os.function("execPath", || std::env::current_exe().ok().map(FileName))?;
    os.function("environment", || {
        let pairs = std::env::vars_os().flat_map(|(name, value)| [name, value]);
        pairs.map(|text| text.to_string_lossy().into_owned()).collect::<Vec<_>>()
    })?;
    os.function("cwd", || Outcome(std::env::current_dir().map(FileName)))?;
    os.function("chdir", |path: FileName| Outcome(std::env::set_current_dir(&*path)))?;
    os.function("identity", process::identity)?;
    os.function("user", || Outcome(process::user()))?;
    os.function("kill", |id, signal| Outcome(process::kill(id, signal)))?;
    os.function("umask", process::replace_file_mask)?;
    os.function("usage", || Outcome(process::usage()))?;
    os.function("residentBytes", || Outcome(machine::resident_bytes()))?;
    os.function("describe", || Outcome(machine::describe().map(Serde)))?;
    os.function("cpus", || Serde(machine::processors().unwrap_or(serde_json::json!([]))))?;
    os.function("parallelism", || std::thread::available_parallelism().map_or(1, usize::from))?;
    os.function("networkInterfaces", || Outcome(machine::network_interfaces().map(Serde)))?;
    os.function("errors", || Serde(system::errors()))?;
    os.function("signals", || Serde(system::events::signals()))?;
    Ok(os.object)
}
