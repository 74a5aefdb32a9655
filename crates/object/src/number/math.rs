//! The `Math` functions that are computed by a library, with the C ABI so that machine code can call them.
//!
//! They come from the `libm` crate and not from the system, so that results are the same on every platform.

macro_rules! functions {
    ($($name:ident)*) => {
        $(
            #[doc = concat!("`Math.", stringify!($name), "`")]
            pub extern "C" fn $name(number: f64) -> f64 {
                libm::$name(number)
            }
        )*

        /// The function behind the built-in with this path, such as `"Math.sin"`.
        pub fn by_path(path: &str) -> Option<extern "C" fn(f64) -> f64> {
            match path.strip_prefix("Math.")? {
                $(stringify!($name) => Some($name),)*
                _ => None,
            }
        }
    };
}

functions!(acos acosh asin asinh atan atanh cbrt cos cosh exp expm1 log log10 log1p log2 sin sinh tan tanh);

/// `Math.atan2`
pub extern "C" fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x)
}
