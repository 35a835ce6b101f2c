//! Reads a value from text. It accepts everything that `write` produces, and also the signs ↑ ↓ ∗ ±, sums and
//! differences, and `{2|0||-1}` for `{{2|0}|-1}`.

use num_bigint::BigInt;

use super::simple::Simple;
use super::{Algebra, Calculator, Canonical, Dyadic, Id};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::shorten;

const MAX_DIGITS: usize = 10_000;
const MAX_BARS: usize = 32;

/// What stands before a term.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Plus,
    Minus,
    PlusOrMinus,
}

#[derive(Clone, Copy)]
enum Item {
    Value(Id),
    Bars(usize),
}

/// The whole text, or what has been read within one pair of brackets.
#[derive(Default)]
struct Group {
    /// The bracket that will close the group, or `None` for the whole text.
    closer: Option<char>,
    items: Vec<Item>,
    /// The sum of the terms of the current item so far, or `None` before its first term.
    sum: Option<Id>,
    /// A sign that has been read, and whose term is still to come.
    sign: Option<Sign>,
    is_after_comma: bool,
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    algebra: Algebra<'a>,
    group: Group,
    outer: Vec<Group>,
}

impl Canonical {
    pub fn read(text: &str, budget: &Budget) -> Result<Canonical> {
        let mut calculator = Calculator::default();
        let algebra = calculator.within(budget);
        let mut reader = Reader { text, rest: text, algebra, group: Group::default(), outer: Vec::new() };
        while !reader.rest.trim_start().is_empty() {
            reader.rest = reader.rest.trim_start();
            reader.step()?;
            budget.check()?;
        }
        if let Some(closer) = reader.group.closer {
            return Err(reader.fault(&format!("a `{closer}` is missing")));
        }
        let id = reader.close(None)?;
        Ok(reader.algebra.value(id))
    }
}

impl Reader<'_> {
    /// Reads one token.
    fn step(&mut self) -> Result<()> {
        let is_negative_number = self.group.sum.is_none() || self.group.sign.is_some();
        if self.take(&["+-", "±"]) {
            self.set_sign(Sign::PlusOrMinus)
        } else if let Some(simple) = self.simple(is_negative_number)? {
            self.add_term(self.algebra.store.simple(simple))
        } else if self.take(&["+"]) {
            self.set_sign(Sign::Plus)
        } else if self.take(&["-", "−"]) {
            self.set_sign(Sign::Minus)
        } else if self.take(&[","]) {
            self.group.is_after_comma = true;
            self.end_item()?;
            self.group.is_after_comma = true;
            Ok(())
        } else if self.rest.starts_with('|') {
            let bars = self.take_while(|c| c == '|').len();
            self.end_item()?;
            self.group.items.push(Item::Bars(bars));
            if bars > MAX_BARS { Err(self.fault("there are too many bars in a row")) } else { Ok(()) }
        } else if let Some((_, closer)) = [("{", '}'), ("(", ')')].into_iter().find(|(opener, _)| self.take(&[opener]))
        {
            self.outer.push(std::mem::replace(&mut self.group, Group { closer: Some(closer), ..Group::default() }));
            Ok(())
        } else if let Some(rest) = self.group.closer.and_then(|closer| self.rest.strip_prefix(closer)) {
            let value = self.close(self.outer.last().and_then(|outer| outer.sign))?;
            self.rest = rest;
            self.group = self.outer.pop().expect("a bracket is open");
            // The group has already taken a ± into account.
            self.group.sign = self.group.sign.map(|sign| if sign == Sign::Minus { sign } else { Sign::Plus });
            self.add_term(value)
        } else if self.rest.starts_with('.') {
            Err(self.fault("a number is written as a fraction, such as `1/2`"))
        } else {
            Err(self.fault(&format!(
                "`{}` has no meaning there",
                self.rest.chars().next().unwrap_or_default().escape_debug()
            )))
        }
    }

    /// Skips one of `spellings` if the rest of the text starts with it, and returns whether it did.
    fn take(&mut self, spellings: &[&str]) -> bool {
        spellings.iter().find_map(|spelling| self.rest.strip_prefix(spelling)).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, suits: impl Fn(char) -> bool) -> &str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !suits(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn digits(&mut self) -> Result<Option<BigInt>> {
        match self.take_while(|c| c.is_ascii_digit()) {
            digits if digits.len() <= MAX_DIGITS => Ok(digits.parse().ok()),
            _ => Err(self.fault("a number has more than 10,000 digits")),
        }
    }

    /// Reads a number, some ups and a nimber, each of which may be missing. Gives `None` if all three are missing. In
    /// `-1^` the sign belongs to the number alone.
    fn simple(&mut self, may_be_negative: bool) -> Result<Option<Simple>> {
        let before = self.rest.len();
        let unsigned = self.rest.strip_prefix(['-', '−']).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let is_negative = unsigned.filter(|_| may_be_negative).map(|rest| self.rest = rest).is_some();
        let mut simple = Simple::number(Dyadic::ZERO);
        if let Some(numerator) = self.digits()? {
            simple.number = self.fraction(if is_negative { -numerator } else { numerator })?;
        }
        for (arrows, double, direction) in [(['^', '↑'], '⇑', 1), (['v', '↓'], '⇓', -1)] {
            let taken = self.take_while(|c| arrows.contains(&c) || c == double);
            let mut count: i64 = taken.chars().map(|c| if c == double { 2 } else { 1 }).sum();
            if count > 0 {
                count = if count == 1 { self.count()?.unwrap_or(1) } else { count };
                simple.ups = direction * count;
                break;
            }
        }
        if self.take(&["*", "∗"]) {
            simple.nimber = self.count()?.unwrap_or(1);
        }
        Ok((self.rest.len() < before).then_some(simple))
    }

    fn fraction(&mut self, numerator: BigInt) -> Result<Dyadic> {
        let denominator = if self.take(&["/"]) { self.digits()? } else { Some(1.into()) };
        let exponent = denominator.filter(|it| it.magnitude().count_ones() == 1).and_then(|it| it.trailing_zeros());
        let exponent = exponent.ok_or_else(|| self.fault("a denominator must be a power of two, such as 2, 4 or 8"))?;
        Ok(Dyadic::new(numerator, exponent.narrow()))
    }

    /// Reads the number after an arrow or a star, or gives `None` if no digit follows.
    fn count<T: TryFrom<BigInt>>(&mut self) -> Result<Option<T>> {
        let count = self.digits()?.map(T::try_from).transpose();
        count.map_err(|_| self.fault("a nimber must be below 2^32, and a number of ups below 2^63"))
    }

    fn set_sign(&mut self, sign: Sign) -> Result<()> {
        match self.group.sign.replace(sign) {
            None | Some(Sign::Plus) => Ok(()),
            Some(_) => Err(self.fault("two signs follow each other")),
        }
    }

    fn add_term(&mut self, term: Id) -> Result<()> {
        let term = match self.group.sign.take() {
            None if self.group.sum.is_some() => return Err(self.fault("two values have no `+` or `,` between them")),
            None | Some(Sign::Plus) => term,
            Some(Sign::Minus) => self.algebra.negative(term)?,
            Some(Sign::PlusOrMinus) => self.switch(vec![term])?,
        };
        self.group.sum = Some(self.algebra.sum(self.group.sum.unwrap_or(Id::ZERO), term)?);
        Ok(())
    }

    fn end_item(&mut self) -> Result<()> {
        let is_needed = std::mem::take(&mut self.group.is_after_comma);
        if self.group.sign.is_some() || is_needed && self.group.sum.is_none() {
            return Err(self.fault("a value is missing"));
        }
        self.group.items.extend(self.group.sum.take().map(Item::Value));
        Ok(())
    }

    /// The value of the group, with the ± before it if there is one.
    fn close(&mut self, sign: Option<Sign>) -> Result<Id> {
        self.end_item()?;
        let items = std::mem::take(&mut self.group.items);
        let values = self.values(&items)?;
        let is_game = self.group.closer != Some('}') || items.iter().any(|item| matches!(item, Item::Bars(_)));
        match values[..] {
            [_, ..] if sign == Some(Sign::PlusOrMinus) => self.switch(values),
            [only] if is_game => Ok(only),
            [] if is_game => Err(self.fault("a value is missing")),
            _ => Err(self.fault("a `|` must stand between Left's options and Right's")),
        }
    }

    /// The values that `items` list. If there are bars, the result is a single game, whose two sides are divided by the
    /// longest run of bars.
    fn values(&mut self, items: &[Item]) -> Result<Vec<Id>> {
        let bars = |item: &Item| if let Item::Bars(count) = item { *count } else { 0 };
        let most = items.iter().map(bars).max().unwrap_or(0);
        if most == 0 {
            return Ok(items
                .iter()
                .filter_map(|item| if let Item::Value(id) = item { Some(*id) } else { None })
                .collect());
        }
        let sides: Vec<&[Item]> = items.split(|item| bars(item) == most).collect();
        let Ok([left, right]) = <[_; 2]>::try_from(sides) else {
            return Err(self.fault("it is not clear which `|` is the main one; write braces, or `||`"));
        };
        let mut left = self.values(left)?;
        let mut right = self.values(right)?;
        Ok(vec![self.algebra.simplify(&mut left, &mut right)?])
    }

    /// ±(G, H) is {G, H | −G, −H}.
    fn switch(&mut self, mut left: Vec<Id>) -> Result<Id> {
        let mut right: Vec<Id> = left.iter().map(|&option| self.algebra.negative(option)).collect::<Result<_>>()?;
        self.algebra.simplify(&mut left, &mut right)
    }

    fn fault(&self, cause: &str) -> Diagnostic {
        let place = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        let text = shorten(self.text, 40).replace(char::is_control, " ");
        Diagnostic::error(Code::BadValue, format!("\"{text}\" is no value: near character {place}, {cause}"))
            .help("values look like `0`, `-3/2`, `*2`, `^*`, `v`, `+-1` and `{2|-1/2}`")
    }
}
