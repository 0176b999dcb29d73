//! Runs seeded soups, and counts the objects that they leave.
//!
//! | File | Job |
//! |---|---|
//! | `settings`, `catagolue` | Which soup each seed stands for |
//! | `tally` | The results of a set of seeds |
//! | `worker` | Puts one thread's soups through a classifier, and counts their objects |
//! | `sharing` | Distributes seeds among threads |
//! | `state` | The public `Search` |
//! | `file`, `migration` | Saving and loading |

mod catagolue;
mod file;
mod migration;
mod settings;
mod sharing;
mod state;
mod tally;
mod worker;

pub use catagolue::CatagolueSoup;
pub use settings::SearchSettings;
pub use state::Search;
