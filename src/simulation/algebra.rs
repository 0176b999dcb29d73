//! Moved, turned and cropped copies of a simulation. They keep its rule, generation and settings.

use super::form::Form;
use super::state::Simulation;
use crate::rule::{Isometry, widen};
use crate::{Rect, Result, Transform};

impl Simulation {
    /// A copy moved `dx` cells to the right and `dy` down, as by [`Board::translated`](crate::Board::translated).
    /// [`Simulation`] has an example.
    ///
    /// # Errors
    /// If a cell would leave the `i64` plane.
    pub fn translated(&self, (dx, dy): (i64, i64)) -> Result<Simulation> {
        self.moved(Isometry::translation(widen((dx, dy))))
    }

    /// A copy rotated or reflected about the cell (0, 0). The rule is not transformed.
    ///
    /// ```
    /// use sparse_life::{Simulation, Transform, patterns};
    ///
    /// let gun = Simulation::from(patterns::get("gosper-glider-gun")?).advanced(1 << 40)?;
    /// let turned = gun.transformed(Transform::Rotate90)?.normalized()?;
    /// let (before, after) = (gun.bounds().unwrap(), turned.bounds().unwrap());
    /// assert_eq!((after.min(), after.height()), ((0, 0), before.width()));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a coordinate of `i64::MIN` would change its sign.
    pub fn transformed(&self, transform: Transform) -> Result<Simulation> {
        self.moved(Isometry {
            transform,
            shift: (0, 0),
        })
    }

    /// A copy with only the cells inside `rect`, which stay where they are. [`Simulation`] has an
    /// example.
    #[must_use]
    pub fn cropped(&self, rect: Rect) -> Simulation {
        self.with_cells(Form::part(self.cells(), rect, self.rule))
    }

    /// A copy whose bounding box starts at (0, 0). [`transformed`](Self::transformed) has an example.
    ///
    /// # Errors
    /// If the pattern is more than 2^63 cells wide or tall.
    pub fn normalized(&self) -> Result<Simulation> {
        let (left, top) = widen(self.bounds().map_or((0, 0), Rect::min));
        self.moved(Isometry::translation((-left, -top)))
    }

    fn moved(&self, isometry: Isometry) -> Result<Simulation> {
        Ok(self.with_cells(Form::image(self.cells(), isometry, self.rule)?))
    }
}
