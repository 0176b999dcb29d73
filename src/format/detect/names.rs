//! What a JSON key, a column heading, a variable or a label such as `width: 20` means.

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Name {
    X,
    Y,
    State,
    /// A column that numbers the rows.
    Index,
    Width,
    Height,
    /// One side of a square, or both sides in either order.
    Size,
    Rule,
    Birth,
    Survival,
    Title,
    Author,
    Comment,
    /// An array of every cell.
    Grid,
    /// A list of the live cells.
    Coordinates,
    /// An array or a list.
    Cells,
    #[default]
    Other,
}

#[rustfmt::skip]
const NAMES: [(Name, &str); 16] = [
    (Name::X, "x xs c col column posx xpos cellx xcoord xcoordinate"),
    (Name::Y, "y ys r row posy ypos celly ycoord ycoordinate"),
    (Name::State, "state alive isalive live value status"),
    (Name::Index, "index idx id n no unnamed0"),
    (Name::Width, "width w cols columns ncols numcols gridwidth boardwidth"),
    (Name::Height, "height h rows nrows numrows gridheight boardheight"),
    (Name::Size, "size dimensions gridsize boardsize"),
    (Name::Rule, "rule rules rulestring ruleset"),
    (Name::Birth, "b birth births born"),
    (Name::Survival, "s survival survive survives"),
    (Name::Title, "name title"),
    (Name::Author, "author"),
    (Name::Comment, "description comment"),
    (Name::Grid, "grid board matrix world universe"),
    (Name::Coordinates, "coordinates coords points positions livecells alivecells livingcells"),
    (Name::Cells, "cells pattern rle"),
];

impl Name {
    /// Case, quotes and punctuation make no difference, so `"live_cells"` is `liveCells`.
    pub fn of(word: &str) -> Name {
        let mut plain = word.to_ascii_lowercase();
        plain.retain(char::is_alphanumeric);
        let mut rows = NAMES.iter();
        let row = rows.find(|(_, words)| words.split(' ').any(|known| known == plain));
        row.map_or(Name::Other, |&(name, _)| name)
    }
}
