//! A presentation of a quotient: generators, a least word for each element, and relations that rewrite any word to the
//! least word of its element.

use std::collections::HashMap;

use super::Word;
use super::monoid::{Element, IDENTITY, Monoid};
use crate::base::convert::Convert;

/// The generators and the least words of a quotient. Words are ordered by their power of the last generator, then by
/// their power of the generator before it, and so on.
pub struct Presentation {
    /// The games whose elements are no product of those of earlier games.
    pub generators: Vec<u32>,
    /// The least word for each element. A word is an ascending list of indices into `generators`.
    pub words: Vec<Word>,
    /// The elements in the order of their words.
    pub ascending: Vec<Element>,
    /// The element of each generator.
    letters: Vec<Element>,
}

impl Presentation {
    /// The presentation of the quotient in which the games have these `elements`, or `None` if those do not
    /// generate it.
    pub fn if_generated(monoid: &Monoid, elements: &[Element]) -> Option<Presentation> {
        let mut words = vec![None; monoid.order()];
        let mut ascending = vec![IDENTITY];
        let mut generators = Vec::new();
        let mut letters = Vec::new();
        words[IDENTITY as usize] = Some(Word::new());
        for (&x, game) in elements.iter().zip(0..) {
            if words[x as usize].is_some() {
                continue;
            }
            // Every factor of a least word is a least word.
            let mut next = 0;
            while let Some(&y) = ascending.get(next) {
                let xy = monoid.times(x, y);
                if words[xy as usize].is_none() {
                    let word =
                        words[y as usize].iter().flatten().copied().chain([letters.len().narrow::<u32>()]).collect();
                    words[xy as usize] = Some(word);
                    ascending.push(xy);
                }
                next += 1;
            }
            generators.push(game);
            letters.push(x);
        }
        let words = words.into_iter().collect::<Option<_>>()?;
        Some(Presentation { generators, words, ascending, letters })
    }

    /// Each word that is not least although all its factors are, with the element that it stands for.
    pub fn relations(&self, monoid: &Monoid) -> Vec<(Word, Element)> {
        let least: HashMap<&[u32], Element> = self.words.iter().map(|word| &word[..]).zip(monoid.elements()).collect();
        let is_least = |word: &Word| least.contains_key(&word[..]);
        let mut relations = Vec::new();
        for (&x, letter) in self.letters.iter().zip(0..) {
            for &y in self.ascending.iter().take_while(|&&y| self.words[y as usize].last() <= Some(&letter)) {
                let word: Word = self.words[y as usize].iter().copied().chain([letter]).collect();
                let factor = |left_out: usize| word[..left_out].iter().chain(&word[left_out + 1..]).copied().collect();
                if !is_least(&word) && (0..word.len()).all(|left_out| is_least(&factor(left_out))) {
                    relations.push((word, monoid.times(x, y)));
                }
            }
        }
        relations
    }
}
