//! What a format cannot hold of a pattern.

use super::document::Document;
use super::kind::Format;
use super::warning::{Warning, WarningKind};
use crate::{Rect, Rule};

/// The rule and the position, where `format` drops them.
pub(super) fn losses(format: Format, document: &Document, is_chosen_rect: bool) -> Vec<Warning> {
    let Document { rule, rect, .. } = *document;
    // An array that was chosen to be all of a walled grid says where the walls and the cells are.
    let is_whole_grid = is_chosen_rect && rect == rule.topology().walls();
    let is_life = rule == Rule::LIFE || is_whole_grid && rule.table() == Rule::LIFE.table();
    let mut warnings = Vec::new();
    if !format.holds_rule_and_generation() && !is_life {
        let cause =
            format!("{format} cannot hold the rule {rule}, so the file will open as B3/S23");
        warnings.push(Warning::new(WarningKind::RuleLost, cause));
    }
    let corner = rect.map_or((0, 0), Rect::min);
    if format.is_raster() && corner != (0, 0) && !is_whole_grid {
        let cause = format!(
            "{format} cannot hold the position {corner:?}, so the file will open at (0, 0)"
        );
        warnings.push(Warning::new(WarningKind::PositionLost, cause));
    }
    warnings
}

/// Golly reads positions and counts in 32 bits, but for those of macrocell.
pub(super) fn beyond_golly(format: Format, bounds: Rect) -> Option<Warning> {
    let ((left, top), (right, bottom)) = (bounds.min(), bounds.max());
    let fits = [left, top, right, bottom]
        .into_iter()
        .all(|at| i32::try_from(at).is_ok());
    let is_narrow = bounds.width().max(bounds.height()) <= i32::MAX as u128;
    let wraps = match format {
        Format::Rle => !fits || !is_narrow,
        Format::Life106 => !fits,
        _ => false,
    };
    let cause = || {
        format!(
            "Golly would misplace these cells, since it reads {format} in 32 bits; it reads \
             macrocell (.mc) exactly"
        )
    };
    wraps.then(|| Warning::new(WarningKind::BeyondGolly, cause()))
}
