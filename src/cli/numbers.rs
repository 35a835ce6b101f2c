//! Reads the numbers that flags take: sizes, seconds and counts.

use std::num::NonZeroUsize;
use std::time::Duration;

use cgl::Audit;

/// Reads an amount of memory such as `500M` or `2GiB`, in bytes.
pub fn size(text: &str) -> Result<usize, String> {
    let upper = text.trim().to_uppercase();
    let bare = upper.trim_end_matches('B').trim_end_matches('I');
    let unit =
        ["K", "M", "G", "T"].into_iter().zip(1..).find_map(|(letter, power)| Some((bare.strip_suffix(letter)?, power)));
    let (number, power) = unit.unwrap_or((bare, 0));
    let bytes = number.trim().parse::<f64>().map(|number| number * 1024f64.powi(power));
    match bytes {
        Ok(bytes) if bytes.is_finite() && bytes >= f64::from(1 << 20) => Ok(bytes as usize),
        _ => Err("write a size of at least 1M with its unit, such as 500M or 2G".to_owned()),
    }
}

/// Reads the size of a pile or heap, such as `5000` or `10^6`.
pub fn stones(text: &str) -> Result<u64, &'static str> {
    let whole = |text: &str| text.trim().replace('_', "").parse::<u64>().ok();
    let power = |(base, exponent): (&str, &str)| whole(base)?.checked_pow(whole(exponent)?.try_into().ok()?);
    text.split_once('^')
        .map_or(whole(text), power)
        .filter(|&size| size < i64::MAX.unsigned_abs())
        .ok_or("write a size, such as 5000 or 10^6")
}

pub fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(first, step)| first.trim().parse().ok().zip(step.trim().parse().ok()));
    let shard = numbers.filter(|(first, step)| (1..=*step).contains(first));
    shard.ok_or("write I/N with I from 1 to N, such as 2/8")
}

pub fn audit(text: &str) -> Result<Audit, &'static str> {
    let sample = text.trim().parse().ok().map(Audit::Sample);
    sample
        .or(text.eq_ignore_ascii_case("all").then_some(Audit::All))
        .ok_or("write a number of positions, such as 100, or `all`")
}

/// Reads the most elements that a misère quotient may have.
pub fn order(text: &str) -> Result<u16, &'static str> {
    text.trim().parse().ok().filter(|&order| order > 0).ok_or("write a whole number from 1 to 65535")
}

pub fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.trim().parse().map_err(|_| "write a whole number of at least 1")
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text
        .trim()
        .trim_end_matches('s')
        .parse()
        .ok()
        .and_then(|seconds: f64| Duration::try_from_secs_f64(if seconds > 1e12 { 1e12 } else { seconds }).ok());
    seconds
        .filter(|seconds| !seconds.is_zero())
        .ok_or_else(|| "write a positive number of seconds, such as 30 or 0.5".to_owned())
}
