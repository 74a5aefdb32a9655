//! The calling convention of compiled code.

/// Gives a function, or a type of function, the convention in which compiled code is called and calls its own kind. That
/// is C's, except on Windows, where it is that of x86-64 everywhere else.
#[cfg(not(all(windows, target_arch = "x86_64")))]
#[macro_export]
macro_rules! managed {
    ($(#[$meta:meta])* $visibility:vis type $name:ident = unsafe fn $($rest:tt)*) => {
        $(#[$meta])* $visibility type $name = unsafe extern "C" fn $($rest)*
    };
    ($(#[$meta:meta])* $visibility:vis unsafe fn $($rest:tt)*) => { $(#[$meta])* $visibility unsafe extern "C" fn $($rest)* };
}

#[cfg(all(windows, target_arch = "x86_64"))]
#[macro_export]
macro_rules! managed {
    ($(#[$meta:meta])* $visibility:vis type $name:ident = unsafe fn $($rest:tt)*) => {
        $(#[$meta])* $visibility type $name = unsafe extern "sysv64" fn $($rest)*
    };
    ($(#[$meta:meta])* $visibility:vis unsafe fn $($rest:tt)*) => { $(#[$meta])* $visibility unsafe extern "sysv64" fn $($rest)* };
}
