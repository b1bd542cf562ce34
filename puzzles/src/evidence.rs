//! What lets a record keeper judge a solution without this program.

/// A solution as plain text, and a program that referees that text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    pub text: String,
    /// Python 3 with its standard library alone. It takes the text's path, and exits with 1 if a rule is broken.
    pub checker: &'static str,
}

/// What two solutions share, once the other is laid over ours in the way that shares most.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overlap {
    /// How the other was laid, in words.
    pub placement: String,
    pub tallies: Vec<Tally>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    /// What is counted, in the plural.
    pub unit: &'static str,
    pub shared: usize,
    pub only_ours: usize,
    pub only_theirs: usize,
}
