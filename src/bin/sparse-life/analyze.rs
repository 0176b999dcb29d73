//! `sparse-life analyze`.

#[derive(clap::Args)]
pub struct Args {}

pub fn main(_: Args) -> sparse_life::Result<()> {
    Ok(())
}
