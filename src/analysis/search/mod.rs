//! Runs seeded soups, and counts the objects that they leave.
//!
//! | File | Job |
//! |---|---|
//! | `settings`, `catagolue` | Which soup each seed stands for |
//! | `tally` | The results of a set of seeds |
//! | `soup_runner/` | The fast path for one soup, in the arena |
//! | `worker` | One thread's soups, with the general engines as the fallback |
//! | `sharing` | Distributes seeds among threads |
//! | `state` | The public `Search` |
//! | `file`, `migration` | Saving and loading |

mod catagolue;
mod file;
mod migration;
mod settings;
mod sharing;
mod soup_runner;
mod state;
mod tally;
mod worker;

pub use catagolue::CatagolueSoup;
pub use settings::SearchSettings;
pub use state::Search;
