//! The four set operators, written once for every type that has them.

/// Implements `|`, `&`, `-` and `^` and their assigning forms for `$Left`, owned or borrowed, with
/// `$Right` on the right.
///
/// `$Left` has the methods `unite`, `intersect`, `subtract` and `toggle_all`, which take what `$view`
/// makes of the right side. `$copy` makes an owned left side of a borrowed one.
macro_rules! set_operators {
    ($Left:ty, $copy:path, $Right:ty, $view:expr) => {
        set_operators!(
            $Left,
            $copy,
            $Right,
            $view,
            "The union.",
            BitOr::bitor,
            BitOrAssign::bitor_assign,
            unite
        );
        set_operators!(
            $Left,
            $copy,
            $Right,
            $view,
            "The intersection.",
            BitAnd::bitand,
            BitAndAssign::bitand_assign,
            intersect
        );
        set_operators!(
            $Left,
            $copy,
            $Right,
            $view,
            "The difference.",
            Sub::sub,
            SubAssign::sub_assign,
            subtract
        );
        set_operators!(
            $Left,
            $copy,
            $Right,
            $view,
            "The symmetric difference.",
            BitXor::bitxor,
            BitXorAssign::bitxor_assign,
            toggle_all
        );
    };
    (
        $Left:ty, $copy:path, $Right:ty, $view:expr,
        $doc:literal, $Op:ident::$op:ident, $Assign:ident::$assign:ident, $method:ident
    ) => {
        #[doc = $doc]
        /// The right side gives only its cells, and the left keeps its rule and generation.
        impl std::ops::$Assign<$Right> for $Left {
            fn $assign(&mut self, other: $Right) {
                self.$method($view(&other));
            }
        }

        #[doc = $doc]
        /// The right side gives only its cells, and all else comes from the left.
        impl std::ops::$Op<$Right> for $Left {
            type Output = $Left;

            fn $op(mut self, other: $Right) -> $Left {
                std::ops::$Assign::$assign(&mut self, other);
                self
            }
        }

        #[doc = $doc]
        /// The right side gives only its cells, and all else comes from the left.
        impl std::ops::$Op<$Right> for &$Left {
            type Output = $Left;

            fn $op(self, other: $Right) -> $Left {
                std::ops::$Op::$op($copy(self), other)
            }
        }
    };
}

pub(crate) use set_operators;
