//! Fills in the messages and fixes of the signatures.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::pattern::Fields;
use crate::base::text::{lazy_regex, list_some, shell_word};

static PLACEHOLDER: LazyLock<Regex> = lazy_regex!(r"\{([a-zA-Z]+)\}");
static OPTIONAL: LazyLock<Regex> = lazy_regex!(r"\[\[(.*?)\]\]");

/// `[[a||b]]` gives the first of its parts whose fields all have values, or nothing. Elsewhere a field without a
/// value is left for the reader to fill in, as `NAME`. Between backticks a value is one word of a shell command.
pub fn render(template: &str, fields: &Fields) -> String {
    let is_complete = |part: &&str| PLACEHOLDER.captures_iter(part).all(|name| fields.get(&name[1]).is_some());
    let chosen = OPTIONAL
        .replace_all(template, |group: &Captures| group[1].split("||").find(is_complete).unwrap_or("").to_owned());
    let parts = chosen.split('`').enumerate().map(|(position, part)| {
        PLACEHOLDER.replace_all(part, |name: &Captures| match fields.all(&name[1]) {
            [] => name[1].to_uppercase(),
            [first, ..] if position % 2 == 1 => shell_word(first).into_owned(),
            values => list_some(values, 5),
        })
    });
    parts.collect::<Vec<_>>().join("`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn optional_parts_need_all_their_fields() {
        let fields = Fields::default().with("pod", "web");
        assert_eq!(render("[[{pod} on {node}||{pod}]] fails[[ on {node}]]", &fields), "web fails");
    }

    #[test]
    fn a_value_is_one_word_of_a_command_and_is_not_filled_in_again() {
        let fields = Fields::default().with("pod", "a;b {pod}");
        assert_eq!(render("{pod}: `logs {pod} -n {namespace}`", &fields), "a;b {pod}: `logs 'a;b {pod}' -n NAMESPACE`");
    }
}
