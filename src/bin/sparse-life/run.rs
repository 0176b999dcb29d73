//! `sparse-life run`.

#[derive(clap::Args)]
pub struct Args {}

pub fn main(_: Args) -> sparse_life::Result<()> {
    Ok(())
}
