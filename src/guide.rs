#![doc = include_str!("../docs/guide.md")]

/// Makes a page of the manual a module. The first definition of a link counts, so these take the
/// place of the page's own links to files.
macro_rules! page {
    ($module:ident, $file:literal $(, $appendix:expr)?) => {
        #[doc = "[rules.md]: crate::guide::rules\n\
                 [formats.md]: crate::guide::formats\n\
                 [analysis.md]: crate::guide::analysis\n\
                 [census.md]: crate::guide::census\n\
                 [reverse.md]: crate::guide::reverse\n\
                 [command-line.md]: crate::guide::command_line\n\
                 [performance.md]: crate::guide::performance\n\
                 [census-slurm.sh]: #census-slurmsh\n"]
        #[doc = include_str!(concat!("../docs/", $file))]
        $(#[doc = $appendix])?
        pub mod $module {}
    };
}

page!(rules, "rules.md");
page!(formats, "formats.md");
page!(analysis, "analysis.md");
page!(
    census,
    "census.md",
    concat!(
        "## census-slurm.sh\n```sh\n",
        include_str!("../docs/census-slurm.sh"),
        "```"
    )
);
page!(reverse, "reverse.md");
page!(command_line, "command-line.md");
page!(performance, "performance.md");
