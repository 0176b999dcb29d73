//! The library's shades, as people should see them.

/// The shade of a pixel with one live cell among very many.
pub const FAINTEST: u8 = 64;

/// How bright that is shown. Any less, and the thin lines of a large machine are lost.
const DIMMEST: u32 = 160;

/// How bright to show `shade`, from 0 to 255. Shades below those of cells stay as they are.
pub fn brightness(shade: u8) -> u8 {
    shade.checked_sub(FAINTEST).map_or(shade, |above| {
        (DIMMEST + u32::from(above) * (255 - DIMMEST) / u32::from(255 - FAINTEST)) as u8
    })
}
