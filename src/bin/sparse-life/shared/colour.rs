//! Turning the library's shades into brightness and colours, for `render` and `play`.

/// The library's shade for a pixel with one live cell among very many.
pub const MIN_LIVE_SHADE: u8 = 64;

/// The brightness at which `MIN_LIVE_SHADE` is shown. Below it, the thin lines of a large machine
/// are hard to see.
const MIN_LIVE_BRIGHTNESS: u32 = 160;

/// The shade of the line around a bounded rule's grid, and the brightness at which it is shown.
pub const EDGE_SHADE: u8 = MIN_LIVE_SHADE - 1;
const EDGE_BRIGHTNESS: u8 = 128;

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

/// The colour of each shade.
#[derive(Clone, Copy)]
pub struct Palette {
    theme: Theme,
    brightness: fn(u8) -> u8,
}

impl Palette {
    /// A palette that runs from the theme's background, where `brightness` returns 0, to its
    /// foreground at 255.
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
        let (background, foreground): ([i32; 3], [i32; 3]) = match self.theme {
            Theme::Dark => ([13, 17, 23], [200, 255, 225]),
            Theme::Light => ([255; 3], [0; 3]),
        };
        let brightness = i32::from((self.brightness)(shade));
        std::array::from_fn(|i| {
            (background[i] + (foreground[i] - background[i]) * brightness / 255) as u8
        })
    }
}
