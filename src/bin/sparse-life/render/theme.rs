//! The colours of a picture.

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Theme {
    /// Light cells on a dark ground
    Dark,
    /// Black cells on white
    Light,
}

/// The colour of each shade.
#[derive(Clone, Copy)]
pub struct Palette {
    theme: Theme,
    brightness: fn(u8) -> u8,
}

impl Palette {
    /// The theme's ground where `brightness` gives 0, and its ink where that gives 255.
    pub fn new(theme: Theme, brightness: fn(u8) -> u8) -> Palette {
        Palette { theme, brightness }
    }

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
        let (ground, ink): ([i32; 3], [i32; 3]) = match self.theme {
            Theme::Dark => ([13, 17, 23], [200, 255, 225]),
            Theme::Light => ([255; 3], [0; 3]),
        };
        let brightness = i32::from((self.brightness)(shade));
        std::array::from_fn(|i| (ground[i] + (ink[i] - ground[i]) * brightness / 255) as u8)
    }
}
