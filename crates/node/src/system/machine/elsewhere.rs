//! The facts on macOS and Windows, from the `sysinfo` crate.

use serde_json::{Value, json};
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use sysinfo::{CpuRefreshKind, IpNetwork, Networks, ProcessesToUpdate, System};

/// The system's names for itself, and its load and memory at present.
pub fn describe() -> io::Result<Value> {
    let mut system = System::new();
    system.refresh_memory();
    // Windows keeps no such average, and node gives zeros there.
    let load = if cfg!(windows) { Default::default() } else { System::load_average() };
    Ok(json!({
        "type": if cfg!(windows) { Some("Windows_NT".to_owned()) } else { System::name() },
        "hostname": System::host_name(),
        "release": System::kernel_version(),
        "version": System::long_os_version(),
        "machine": System::cpu_arch(),
        "uptime": System::uptime(),
        "loadavg": [load.one, load.five, load.fifteen],
        "totalmem": system.total_memory(),
        "freemem": system.available_memory(),
    }))
}

/// What `os.cpus()` gives, without the times.
pub fn processors() -> io::Result<Value> {
    let mut system = System::new();
    system.refresh_cpu_list(CpuRefreshKind::nothing().with_frequency());
    Ok(system.cpus().iter().map(|cpu| json!({ "model": cpu.brand(), "speed": cpu.frequency() })).collect())
}

fn family_and_mask(network: &IpNetwork) -> (&'static str, IpAddr) {
    let ones = !u128::MAX.unbounded_shr(network.prefix.into());
    match network.addr {
        IpAddr::V4(_) => ("IPv4", Ipv4Addr::from_bits((ones >> 96) as u32).into()),
        IpAddr::V6(_) => ("IPv6", Ipv6Addr::from_bits(ones).into()),
    }
}

/// What `os.networkInterfaces()` gives.
pub fn network_interfaces() -> io::Result<Value> {
    let mut interfaces = serde_json::Map::new();
    for (name, data) in Networks::new_with_refreshed_list().iter().filter(|(_, data)| !data.ip_networks().is_empty()) {
        let addresses = data.ip_networks().iter().map(|network| {
            let (family, mask) = family_and_mask(network);
            json!({
                "address": network.addr.to_string(),
                "netmask": mask.to_string(),
                "family": family,
                "mac": data.mac_address().to_string(),
                "internal": network.addr.is_loopback(),
                "cidr": network.to_string(),
            })
        });
        interfaces.insert(name.clone(), addresses.collect());
    }
    Ok(interfaces.into())
}

/// The bytes of memory that are resident now.
pub fn resident_bytes() -> io::Result<f64> {
    let id = sysinfo::get_current_pid().map_err(io::Error::other)?;
    let mut system = System::new();
    system.refresh_processes(ProcessesToUpdate::Some(&[id]), false);
    Ok(system.process(id).ok_or(io::ErrorKind::NotFound)?.memory() as f64)
}
