//! Strips the markup that forums, chats and mail put around a pattern: indents, `>` quote marks,
//! Markdown code fences, and tags such as `[code]` or `<pre>`.

const TAGS: [&str; 7] = ["code", "pre", "rle", "tt", "quote", "blockquote", "viewer"];

/// `line` without its indent, its quote marks and the space at its end.
pub fn trim(line: &str) -> &str {
    line.trim_start_matches(|c: char| c.is_whitespace() || c == '>')
        .trim_end()
}

/// The rest of `text` after its opening fences and tags. A tag may follow some words, as in
/// `Try this: [code]`.
pub fn strip_openers(mut text: &str) -> &str {
    if text.starts_with(char::is_alphabetic)
        && let Some(mark) = text.find(['[', '<', '$'])
    {
        text = strip_tag(&text[mark..]).map_or(text, str::trim_start);
    }
    while let Some(rest) = strip_fence(text).or_else(|| strip_tag(text)) {
        text = rest.trim_start();
    }
    text
}

/// What comes before a closing fence or tag in `text`, if there is one.
pub fn before_closer(text: &str) -> Option<&str> {
    let is_mark = |byte: u8| matches!(byte, b'`' | b'~' | b'[' | b'<');
    // Nearly every line returns here. The compiler vectorises `fold`, but not `any`.
    if !text.bytes().fold(false, |any, byte| any | is_mark(byte)) {
        return None;
    }
    let closes = |rest: &str| {
        rest.starts_with("```")
            || rest.starts_with("~~~")
            || rest.starts_with('`') && rest.ends_with('`')
            || rest[1..]
                .strip_prefix('/')
                .is_some_and(starts_with_tag_name)
    };
    let mut bytes = text.bytes().enumerate();
    let (end, _) = bytes.find(|&(at, byte)| is_mark(byte) && closes(&text[at..]))?;
    Some(text[..end].trim_end())
}

/// Strips an opening code fence and any language name after it, but keeps cells that follow it.
fn strip_fence(text: &str) -> Option<&str> {
    if !text.starts_with('`') && !text.starts_with("~~~") {
        return None;
    }
    let rest = text.trim_start_matches(['`', '~']).trim_start();
    let names_language = rest.chars().all(|c| c.is_ascii_alphanumeric())
        && rest.contains(|c| !matches!(c, 'b' | 'o' | 'O' | '0'..='9'));
    Some(if names_language { "" } else { rest })
}

fn strip_tag(text: &str) -> Option<&str> {
    let inside = text
        .strip_prefix(['[', '<'])
        .filter(|inside| starts_with_tag_name(inside))?;
    Some(inside.split_once([']', '>'])?.1)
}

fn starts_with_tag_name(text: &str) -> bool {
    let name = text.split([']', '>', '=', ' ']).next().unwrap_or(text);
    TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name))
}
