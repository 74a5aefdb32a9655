//! The `Math` functions that are computed by a library, with the C ABI so that machine code can call them.
//!
//! They come from the `libm` crate and not from the system, so that results are the same on every platform.

macro_rules! functions {
    ($($variant:ident = $name:ident),*) => {
        /// A function of one number.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum LibraryFunction {
            $($variant,)*
        }

        impl LibraryFunction {
            pub const fn code(self) -> extern "C" fn(f64) -> f64 {
                $(
                    extern "C" fn $name(number: f64) -> f64 {
                        libm::$name(number)
                    }
                )*
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

functions!(
    Acos = acos,
    Acosh = acosh,
    Asin = asin,
    Asinh = asinh,
    Atan = atan,
    Atanh = atanh,
    Cbrt = cbrt,
    Cos = cos,
    Cosh = cosh,
    Exp = exp,
    Expm1 = expm1,
    Log = log,
    Log10 = log10,
    Log1p = log1p,
    Log2 = log2,
    Sin = sin,
    Sinh = sinh,
    Tan = tan,
    Tanh = tanh
);

/// `Math.hypot` of two numbers.
pub extern "C" fn hypot(x: f64, y: f64) -> f64 {
    libm::hypot(x, y)
}

/// `Math.atan2`
pub extern "C" fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x)
}

/// `Math.random`
pub extern "C" fn random() -> f64 {
    fastrand::f64()
}
