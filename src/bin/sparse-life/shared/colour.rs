//! Turning the library's shades into brightness and colours, for `render` and `play`.

use sparse_life::HistoryState;

/// The library's shade for a pixel with one live cell among very many.
pub const MIN_LIVE_SHADE: u8 = 64;

/// The brightness at which `MIN_LIVE_SHADE` is shown. Below it, the thin lines of a large machine
/// are hard to see.
const MIN_LIVE_BRIGHTNESS: u32 = 160;

/// The shade of the line around a bounded rule's grid, and the brightness at which it is shown.
pub const EDGE_SHADE: u8 = MIN_LIVE_SHADE - 1;
const EDGE_BRIGHTNESS: u8 = 128;

/// The state of a history that `shade` stands for. The library draws each as its number.
pub fn history_state(shade: u8) -> Option<HistoryState> {
    use HistoryState::{Envelope, MarkedAlive, MarkedDead, Start};
    [Envelope, MarkedAlive, MarkedDead, Start]
        .into_iter()
        .find(|&state| state as u8 == shade)
}

/// How bright to show `shade`, from 0 to 255. Shades below `EDGE_SHADE`, such as those of the lines
/// between cells, are unchanged.
pub fn brightness(shade: u8) -> u8 {
    if shade == EDGE_SHADE {
        return EDGE_BRIGHTNESS;
    }
    shade.checked_sub(MIN_LIVE_SHADE).map_or(shade, |above| {
        (MIN_LIVE_BRIGHTNESS
            + u32::from(above) * (255 - MIN_LIVE_BRIGHTNESS) / u32::from(255 - MIN_LIVE_SHADE))
            as u8
    })
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Theme {
    /// Light cells on a dark ground
    Dark,
    /// Black cells on white
    Light,
}

impl Theme {
    /// As in Golly, the envelope is blue, marks are red and start cells are yellow. The live states
    /// stand out more from the background than the dead ones, so they differ in more than hue.
    fn colour_of(self, state: HistoryState) -> [u8; 3] {
        let (on_dark, on_light) = match state {
            HistoryState::Envelope => ([28, 52, 120], [184, 212, 248]),
            HistoryState::MarkedDead => ([170, 36, 52], [250, 160, 155]),
            HistoryState::MarkedAlive => ([255, 150, 200], [176, 16, 48]),
            _ => ([255, 214, 48], [176, 120, 0]),
        };
        match self {
            Theme::Dark => on_dark,
            Theme::Light => on_light,
        }
    }
}

/// The colour of each shade.
#[derive(Clone, Copy)]
pub enum Palette {
    /// For the shades in which the library draws cells.
    Cells(Theme),
    /// An even run from the theme's background at 0 to its foreground at 255.
    Linear(Theme),
}

impl Palette {
    /// The colour of `shade` as SVG writes it.
    pub fn hex(self, shade: u8) -> String {
        let [red, green, blue] = self.colour(shade);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// The red, green and blue of every shade, as PNG and GIF write them.
    pub fn bytes(self) -> Vec<u8> {
        (0..=255).flat_map(|shade| self.colour(shade)).collect()
    }

    fn colour(self, shade: u8) -> [u8; 3] {
        let (theme, brightness) = match (self, history_state(shade)) {
            (Palette::Cells(theme), Some(state)) => return theme.colour_of(state),
            (Palette::Cells(theme), None) => (theme, i32::from(brightness(shade))),
            (Palette::Linear(theme), _) => (theme, i32::from(shade)),
        };
        let (background, foreground): ([i32; 3], [i32; 3]) = match theme {
            Theme::Dark => ([13, 17, 23], [200, 255, 225]),
            Theme::Light => ([255; 3], [0; 3]),
        };
        std::array::from_fn(|i| {
            (background[i] + (foreground[i] - background[i]) * brightness / 255) as u8
        })
    }
}
