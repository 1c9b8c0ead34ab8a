//! Puts a user's text into HTML and Markdown, so that it stays text.

use playbench_core::Finding;

const STYLE: &str = include_str!("page.css");

/// All that comes from content or from the command line goes through this.
pub(crate) fn escaped(text: &str) -> String {
    Finding::escape(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// One page that has no script, and fetches nothing. Both `title` and `body` are HTML.
pub(crate) fn page(title: &str, body: &[String]) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{}\n</body>\n</html>\n",
        body.join("\n")
    )
}

/// Text as a code span, in which nothing is markup, a link or a mention.
pub(crate) fn code(text: &str) -> String {
    let text = Finding::escape(text);
    match most_backticks(&text) {
        0 => format!("`{text}`"),
        longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}

/// Like [`code`], for a cell of a table.
pub(crate) fn code_in_table(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    code(text).replace('|', "\\|")
}

/// Lines as a block of code, which none of them can end.
pub(crate) fn code_block(lines: &[String]) -> String {
    let text = Vec::from_iter(lines.iter().map(|line| Finding::escape(line))).join("\n");
    format!(
        "{0}text\n{text}\n{0}",
        "`".repeat(3.max(most_backticks(&text) + 1))
    )
}

fn most_backticks(text: &str) -> usize {
    text.split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0)
}
