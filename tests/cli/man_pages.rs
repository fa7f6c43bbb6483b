//! `shortfall man --out`.

use crate::support::*;

const WRITE_PAGES: [&str; 3] = ["man", "--out", "man1"];
const AUDIT_PAGE: &str = "man1/shortfall-audit.1";

#[test]
fn generated_pages_are_replaced_with_or_without_a_checksum() {
    let home = Home::new();
    home.stdout(&WRITE_PAGES);
    let expected = home.read(AUDIT_PAGE);
    let (without_checksum, _) = expected.trim_end().rsplit_once('\n').unwrap();
    home.write(AUDIT_PAGE, without_checksum);
    home.stdout(&WRITE_PAGES);
    assert_eq!(home.read(AUDIT_PAGE), expected);
}

#[test]
fn a_users_page_or_edit_is_kept() {
    let home = Home::new();
    home.stdout(&WRITE_PAGES);
    let page = home.read(AUDIT_PAGE);
    for content in [".TH shortfall-audit 1\nMine", &page.replace(".SH NAME", ".SH MINE"), &format!("{page}Mine")] {
        home.write(AUDIT_PAGE, content);
        assert_says(&home.error(&WRITE_PAGES), "shortfall-audit.1 is not a man page");
        assert_eq!(home.read(AUDIT_PAGE), content);
    }
}
