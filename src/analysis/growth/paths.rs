//! Whether a source, an object or all of a source's future output may ever meet another such.

use crate::analysis::objects::zones::Zone;
use crate::analysis::period::motion::Velocity;

/// The way of a zone that moves with `source` for any length of time, and then at its `own` velocity.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub source: Velocity,
    pub own: Velocity,
}

impl Course {
    pub fn of(velocity: Velocity) -> Course {
        Course {
            source: velocity,
            own: velocity,
        }
    }
}

/// Whether two zones may ever overlap.
///
/// The shifts of one against the other fill the cone that their four relative velocities span, and
/// the shifts at which they overlap fill a box. If a line parts the two, then one does that runs
/// along an axis or an edge of the cone.
pub(super) fn may_meet((a, a_course): (Zone, Course), (b, b_course): (Zone, Course)) -> bool {
    let edges = [
        b_course.own.gain_on(a_course.own).0,
        b_course.own.gain_on(a_course.source).0,
        b_course.source.gain_on(a_course.own).0,
        b_course.source.gain_on(a_course.source).0,
    ];
    let [columns, rows] = a.overlapping_shifts(b);
    let is_parted_by = |[x, y]: [i128; 2]| {
        let least = |factor: i128, (low, high): (i128, i128)| (factor * low).min(factor * high);
        edges.iter().all(|edge| x * edge[0] + y * edge[1] <= 0)
            && least(x, columns).saturating_add(least(y, rows)) > 0
    };
    let mut lines = edges.into_iter().chain([[1, 0], [0, 1]]);
    !lines.any(|[x, y]| is_parted_by([-y, x]) || is_parted_by([y, -x]))
}
