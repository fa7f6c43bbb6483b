//! Whether a name, such as a variable's or a flag's, says that its value is a secret.

use crate::text::words::is_listed;

/// A name with one of these words in it stands for a secret.
const SECRET_WORDS: &str = "auth authorization bearer cookie cred credential credentials creds dsn jwt keys otp pat pin \
    passwords pw pwd secrets sig signature webhook";
/// So does one with a word that ends like this, such as `apikey`.
const SECRET_ENDINGS: [&str; 7] = ["key", "pass", "passphrase", "passwd", "password", "secret", "token"];
const HARMLESS_WORDS: &str = "bypass compass monkey";
/// But not if its last word says that it is only about a secret, as in `TOKEN_FILE`.
const HARMLESS_LAST_WORDS: &str = "budget check count dir env file limit method mode name path sock stdin type var";

pub fn names_a_secret(name: &str) -> bool {
    let separated = in_lower_case_words(name);
    let words: Vec<&str> = separated.split(' ').collect();
    let is_harmless = name == "PWD" || words[0] == "no" || is_listed(HARMLESS_LAST_WORDS, words[words.len() - 1]);
    words.iter().any(|word| is_secret_word(word)) && !is_harmless
}

/// Whether any name in `command` could be a secret's.
pub fn may_name_a_secret(command: &str) -> bool {
    in_lower_case_words(command).split(' ').any(is_secret_word)
}

fn is_secret_word(word: &str) -> bool {
    let word = word.trim_end_matches(char::is_numeric);
    let has_secret_ending = SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending));
    is_listed(SECRET_WORDS, word) || (has_secret_ending && !is_listed(HARMLESS_WORDS, word))
}

/// `MY_apiKey` becomes `my api key`.
fn in_lower_case_words(text: &str) -> String {
    let (mut words, mut previous) = (String::new(), ' ');
    for letter in text.chars() {
        if previous.is_ascii_lowercase() && letter.is_ascii_uppercase() {
            words.push(' ');
        }
        words.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
        previous = letter;
    }
    words
}
