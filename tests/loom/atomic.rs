//! Loom's atomics, under the names that the interner imports.

pub use loom::sync::atomic::{AtomicUsize, Ordering};

/// Wraps one of loom's atomics to add `get_mut`, which loom cannot offer.
macro_rules! wrapped {
    ($name:ident, $integer:ty) => {
        #[derive(Debug, Default)]
        pub struct $name(loom::sync::atomic::$name);

        impl $name {
            pub fn get_mut(&mut self) -> &mut $integer {
                unreachable!("only a thread that works alone calls this, and no model has one")
            }
        }

        impl From<$integer> for $name {
            fn from(value: $integer) -> $name {
                $name(value.into())
            }
        }

        impl std::ops::Deref for $name {
            type Target = loom::sync::atomic::$name;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    };
}

wrapped!(AtomicU32, u32);
wrapped!(AtomicU64, u64);
