//! A finite commutative monoid with a P-portion, as a table.

use fixedbitset::FixedBitSet;

use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;

/// Two bytes: the table of a monoid of order 10,000 takes 200 MB.
pub type Element = u16;

pub const IDENTITY: Element = 0;

#[derive(Clone)]
pub struct Monoid {
    /// The multiplication table, row by row.
    products: Vec<Element>,
    /// For each x, the z for which xz is in the P-portion.
    completions: Vec<FixedBitSet>,
}

impl Monoid {
    /// The monoid in which `steps[x]` lists the products of x with each generator. Each element but the identity must
    /// be such a product of an earlier element. `lost` tells which elements are in the P-portion.
    pub fn new(steps: &[Vec<Element>], lost: Vec<bool>, budget: &Budget) -> Result<Monoid> {
        let order = steps.len();
        let mut products = budget.filled(IDENTITY, order * order)?;
        let mut is_known = vec![false; order];
        products[..order].iter_mut().enumerate().for_each(|(z, product)| *product = z.narrow::<Element>());
        is_known[0] = true;
        for (x, own) in steps.iter().enumerate() {
            for (generator, &y) in own.iter().enumerate() {
                if !std::mem::replace(&mut is_known[y as usize], true) {
                    (0..order).for_each(|z| {
                        products[y as usize * order + z] = steps[products[x * order + z] as usize][generator]
                    });
                }
            }
            budget.check()?;
        }
        let completions = |row: &[Element]| {
            let mut set = FixedBitSet::with_capacity(order);
            set.extend((0..order).filter(|&z| lost[row[z] as usize]));
            budget.check().map(|()| set)
        };
        Ok(Monoid { completions: products.chunks(order).map(completions).collect::<Result<_>>()?, products })
    }

    /// The quotient of no games.
    pub fn trivial() -> Monoid {
        Monoid { products: vec![IDENTITY], completions: vec![FixedBitSet::with_capacity(1)] }
    }

    pub fn order(&self) -> usize {
        self.completions.len()
    }

    pub fn elements(&self) -> impl Iterator<Item = Element> + use<> {
        (0..self.order()).map(|x| x.narrow::<Element>())
    }

    /// The products of `x` with every element.
    pub fn row(&self, x: Element) -> &[Element] {
        &self.products[x as usize * self.order()..][..self.order()]
    }

    pub fn times(&self, x: Element, y: Element) -> Element {
        self.row(x)[y as usize]
    }

    pub fn product(&self, factors: impl IntoIterator<Item = Element>) -> Element {
        factors.into_iter().fold(IDENTITY, |product, factor| self.times(product, factor))
    }

    /// Whether `x` is in the P-portion.
    pub fn is_lost(&self, x: Element) -> bool {
        self.completions(x).contains(IDENTITY as usize)
    }

    /// The elements z for which xz is in the P-portion.
    pub fn completions(&self, x: Element) -> &FixedBitSet {
        &self.completions[x as usize]
    }
}
