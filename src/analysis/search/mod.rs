//! Runs seeded soups, and tallies what they leave.

mod catagolue;
mod file;
mod migration;
mod seeds;
mod settings;
mod sharing;
mod soup_runner;
mod state;
mod tally;
mod worker;

pub use catagolue::CatagolueSoup;
pub use settings::SearchSettings;
pub use state::Search;
