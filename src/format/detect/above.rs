//! Finds where the cells of an input with no header may start, and collects what stands above them.
//!
//! Some lines could be cells or something else: `12 12` is a pair or a size, and `###` is a row or a
//! decoration. [`find_starts`] does not decide. It returns a [`Start`] for each line where the cells may
//! begin, and the layouts are tried from all of them.

use super::headings::{Headings, puts_y_first};
use super::roles::{Context, Role};
use super::settings::{bare_numbers, settings, without_brackets};
use super::stated::Stated;
use crate::Result;
use crate::format::io::text::{Line, fields, is_made_of, paste, whole_number, without_comment};
use crate::format::read::parsed::Parsed;

/// Bounds the number of trials. Real files have at most four or five lines that are in doubt.
const MAX_STARTS: usize = 8;

/// A line where the cells may begin, and what the lines above it then mean.
#[derive(Clone, Default)]
pub struct Start {
    pub line: u64,
    /// The byte offset of the line in the head.
    pub offset: usize,
    /// The empty lines just above, which in a picture are dead rows.
    pub blank_rows: u64,
    pub stated: Stated,
    pub headings: Option<Headings>,
    /// Whether a comment or a title says that each pair has its y first.
    pub has_y_first: bool,
    /// The first line of a title that nothing separates from the cells.
    pub title: Option<u64>,
    /// How many lines above are skipped without being understood.
    pub unexplained: u64,
    /// Whether a decoration above, such as `#..#`, can only be a row if a picture follows.
    pub hides_row: bool,
    /// Whether the first row starts with `#`, and may be a part of the comments.
    pub may_be_comment: bool,
}

/// The state of [`find_starts`].
#[derive(Default)]
struct Scan<'a> {
    starts: Vec<Start>,
    /// The start at the current line.
    here: Start,
    /// Whether an empty line only sets a title or a label apart, and so is no dead row.
    skips_blanks: bool,
    /// How many bytes of spaces or separators the last empty line has.
    blank_length: usize,
    has_comments: bool,
    /// The start at the first of the decorations just above, and the text of that line.
    decorations: Option<(Start, &'a str)>,
    /// The decoration that opened a banner of comments, until the same line closes it.
    banner: Option<&'a str>,
    /// The text of the last line of bare numbers.
    numbers: &'a str,
}

/// Every line of `head` where the cells may begin, in order. `first_line` is the number of its first
/// line, and `live` the live symbol if the caller named it. A stated rule or name goes to `parsed`.
pub fn find_starts(
    head: &str,
    first_line: u64,
    live: Option<char>,
    parsed: &mut Parsed,
) -> Result<Vec<Start>> {
    let (mut scan, mut is_fenced) = (Scan::default(), false);
    let mut lines = (first_line..).zip(head.lines()).peekable();
    while let Some((number, whole)) = lines.next() {
        let (mut line, closes) = Line::new(whole, number, true);
        if line.has_opening_markup() {
            // A fence below lines that may be cells closes them, unless they are a title and its sizes.
            let is_last = || lines.clone().all(|(_, below)| below.trim().is_empty());
            if !scan.starts.is_empty() && (is_fenced || scan.here.title.is_none() || is_last()) {
                break;
            }
            let has_y_first = scan.here.has_y_first;
            (scan, is_fenced) = (Scan::default(), true);
            scan.here.has_y_first = has_y_first;
        }
        scan.here.line = number;
        scan.here.offset = whole.as_ptr().addr() - head.as_ptr().addr();
        line.text = without_comment(line.text);
        let context = Context {
            line,
            next: lines.peek().map_or("", |(_, next)| paste::trim(next)),
            live,
            is_below_title: scan.here.title.is_some(),
        };
        let is_in_table = (scan.here.headings.as_ref()).is_some_and(Headings::head_table);
        let role = match Role::of(context) {
            Role::Numbers | Role::Title | Role::Headings if is_in_table => Role::Cells,
            Role::Decoration if scan.banner.take() == Some(line.text) => Role::Comment,
            role => role,
        };
        scan.offer_start(role, context);
        scan.pass(role, context, parsed)?;
        if role == Role::Cells {
            return Ok(scan.starts);
        }
        if closes {
            break;
        }
    }
    Ok(scan.finish(head))
}

impl<'a> Scan<'a> {
    /// Adds a start at the current line, if that may be the first row.
    fn offer_start(&mut self, role: Role, Context { line, next, .. }: Context) {
        let (text, has_room) = (line.text, self.starts.len() < MAX_STARTS);
        let may_be_row = match role {
            Role::Cells => true,
            Role::Numbers => has_room,
            Role::Decoration => has_room && self.decorations.is_none(),
            Role::Title => has_room && (text.contains(['[', '(', '{']) || text.starts_with('-')),
            _ => false,
        };
        if may_be_row {
            let mut start = self.here.clone();
            let is_banner = is_made_of(text, "#") && text.len() != next.len();
            start.may_be_comment = self.has_comments && is_banner && start.stated.is_empty();
            start.stated.may_be_row = are_alike(self.numbers, text);
            self.starts.push(start.clone());
            // The stated size tells whether the empty lines below it are rows, unless they are as long as one.
            let is_short = self.blank_length < line.padded().len();
            if start.blank_rows > 0 && is_short && !start.stated.is_empty() {
                start.blank_rows = 0;
                self.starts.push(start);
            }
        }
    }

    /// Moves past the current line, taking it in this `role`.
    fn pass(&mut self, role: Role, context: Context<'a>, parsed: &mut Parsed) -> Result<()> {
        let (Context { line, next, .. }, here) = (context, &mut self.here);
        let is_words = matches!(role, Role::Comment | Role::Title | Role::Headings);
        here.has_y_first |= is_words && puts_y_first(line.text);
        match role {
            Role::Blank => {
                here.blank_rows += u64::from(!self.skips_blanks && !line.has_opening_markup());
                self.blank_length = line.padded().len();
                return Ok(());
            }
            Role::Comment => {
                self.pass_comment(line.text);
                return Ok(());
            }
            Role::Decoration => {
                self.decorations
                    .get_or_insert_with(|| (here.clone(), line.text));
                (here.unexplained, here.blank_rows) = (here.unexplained + 1, 0);
                self.numbers = "";
                here.hides_row |= !is_made_of(line.text, "#-=*~ ");
                return Ok(());
            }
            Role::Headings => {
                // Only the last such line can be the headings.
                let above = std::mem::replace(&mut here.headings, Headings::of(line, next));
                here.title = here.title.or(above.and_then(|above| above.line));
            }
            Role::Numbers => {
                let numbers = bare_numbers(line, next).unwrap_or_default();
                here.stated.add_bare_numbers(&numbers, line);
                self.numbers = line.text;
            }
            Role::Setting => {
                (here.stated).set_all(&settings(line.text).unwrap_or_default(), line, parsed)?
            }
            Role::Cells => {}
            Role::Title => {
                here.title.get_or_insert(line.number);
                here.unexplained += 1;
            }
        }
        self.skips_blanks = here.stated.is_empty() || matches!(role, Role::Title | Role::Headings);
        (here.blank_rows, self.decorations, self.banner) = (0, None, None);
        Ok(())
    }

    fn pass_comment(&mut self, text: &str) {
        let decorations = self.decorations.take();
        if text.starts_with('!') {
            // Plaintext's comments set a title apart from the cells.
            self.skips_blanks &= self.here.title.take().is_none();
        } else if let Some((first, text)) = decorations {
            // Decorations above a comment are a part of it. They may also be a picture if they look
            // like one, or have a size.
            if !self.here.hides_row && first.stated.is_empty() {
                self.starts.retain(|start| start.line < first.line);
                self.banner = Some(text);
            } else if let Some(start) = self.starts.last_mut().filter(|_| first.stated.is_empty()) {
                start.may_be_comment = true;
            }
            self.here = first;
            self.here.blank_rows = 0;
        }
        if let Some(headings) = Headings::in_comment(text) {
            // One line of numbers above the first headings is a size.
            if self.here.headings.replace(headings).is_none()
                && self.here.stated.rows_of_numbers == 1
            {
                (self.starts, self.numbers) = Default::default();
            }
        }
        self.has_comments = true;
    }

    /// The starts of a `head` in which no line is certainly cells. Decorations at its end are a picture,
    /// or else one line that closes the comments.
    fn finish(mut self, head: &str) -> Vec<Start> {
        if let Some((first, _)) = self.decorations
            && first.stated.is_empty()
            && !self.here.hides_row
        {
            let is_one_line = self.here.unexplained == first.unexplained + 1;
            if is_one_line && (self.has_comments || head.trim() == "#") {
                self.starts.retain(|start| start.line < first.line);
            } else if let Some(start) = self.starts.last_mut() {
                let is_like_comment = |row: &str| match self.has_comments {
                    true => !row.starts_with(' '),
                    false => is_made_of(row.trim_end(), "#"),
                };
                start.may_be_comment = head[first.offset..].lines().all(is_like_comment);
            }
        }
        self.starts
    }
}

/// Whether a line of `numbers` could be a row like `row`, as `12 12` is like `1 0`, and `111` like `01`.
fn are_alike(numbers: &str, row: &str) -> bool {
    let is_bracketed = |text| without_brackets(text) != text;
    let values = fields(without_brackets(row)).map_while(whole_number);
    match fields(numbers).count() {
        _ if is_bracketed(numbers) != is_bracketed(row) => false,
        0 => false,
        1 => is_made_of(numbers, "01") && is_made_of(row, "01"),
        count => values.count() == count,
    }
}
