//! The facts as Linux shows them.

use nix::net::if_::InterfaceFlags;
use serde_json::{Value, json};
use std::io;
use std::net::IpAddr;

/// The value in the first line of `text` that has the form `name: value`.
fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}

fn leading_number(text: &str) -> f64 {
    text.split_whitespace().next().and_then(|word| word.parse().ok()).unwrap_or(0.0)
}

/// The system's names for itself, and its load and memory at present.
pub fn describe() -> io::Result<Value> {
    let names = nix::sys::utsname::uname()?;
    let state = nix::sys::sysinfo::sysinfo()?;
    let memory = std::fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let available = field(&memory, "MemAvailable").map(|text| leading_number(text) * 1024.0);
    Ok(json!({
        "type": names.sysname().to_string_lossy(),
        "hostname": names.nodename().to_string_lossy(),
        "release": names.release().to_string_lossy(),
        "version": names.version().to_string_lossy(),
        "machine": names.machine().to_string_lossy(),
        "uptime": state.uptime().as_secs_f64(),
        "loadavg": state.load_average(),
        "totalmem": state.ram_total(),
        "freemem": available.unwrap_or(state.ram_unused() as f64),
    }))
}

/// What `os.cpus()` gives.
pub fn processors() -> io::Result<Value> {
    /// The kernel reports times in hundredths of a second.
    const MILLISECONDS_PER_TICK: f64 = 10.0;
    let details = std::fs::read_to_string("/proc/cpuinfo")?;
    let times = std::fs::read_to_string("/proc/stat")?;
    let each_time = times.lines().filter(|line| line.starts_with("cpu") && !line.starts_with("cpu "));
    let processors = details.split("\n\n").zip(each_time).map(|(details, line)| {
        let time = |column| line.split_whitespace().nth(column).map_or(0.0, leading_number) * MILLISECONDS_PER_TICK;
        json!({
            "model": field(details, "model name").unwrap_or("unknown"),
            "speed": field(details, "cpu MHz").map_or(0.0, leading_number).trunc(),
            "times": { "user": time(1), "nice": time(2), "sys": time(3), "idle": time(4), "irq": time(6) },
        })
    });
    Ok(processors.collect())
}

fn internet_address(address: Option<nix::sys::socket::SockaddrStorage>) -> Option<IpAddr> {
    let address = address?;
    match address.as_sockaddr_in() {
        Some(address) => Some(address.ip().into()),
        None => Some(address.as_sockaddr_in6()?.ip().into()),
    }
}

/// What `os.networkInterfaces()` gives.
pub fn network_interfaces() -> io::Result<Value> {
    let entries: Vec<_> = nix::ifaddrs::getifaddrs()?.collect();
    let mut interfaces = serde_json::Map::new();
    for entry in entries.iter().filter(|entry| entry.flags.contains(InterfaceFlags::IFF_UP)) {
        let (Some(address), Some(mask)) = (internet_address(entry.address), internet_address(entry.netmask)) else {
            continue;
        };
        let mut siblings = entries.iter().filter(|other| other.interface_name == entry.interface_name);
        let hardware = siblings.find_map(|other| other.address?.as_link_addr()?.addr()).unwrap_or_default();
        let (family, prefix) = match mask {
            IpAddr::V4(mask) => ("IPv4", mask.to_bits().count_ones()),
            IpAddr::V6(mask) => ("IPv6", mask.to_bits().count_ones()),
        };
        let mut description = json!({
            "address": address.to_string(),
            "netmask": mask.to_string(),
            "family": family,
            "mac": hardware.map(|byte| format!("{byte:02x}")).join(":"),
            "internal": entry.flags.contains(InterfaceFlags::IFF_LOOPBACK),
            "cidr": format!("{address}/{prefix}"),
        });
        if let Some(scope) = entry.address.and_then(|address| Some(address.as_sockaddr_in6()?.scope_id())) {
            description["scopeid"] = scope.into();
        }
        if let Value::Array(addresses) = interfaces.entry(&entry.interface_name).or_insert(json!([])) {
            addresses.push(description);
        }
    }
    Ok(interfaces.into())
}

/// The bytes of memory that are resident now.
pub fn resident_bytes() -> io::Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    Ok(field(&status, "VmRSS").map_or(0.0, leading_number) * 1024.0)
}
