//! Ten benchmarks of the kind that a tokenizer has.

use criterion::{criterion_group, criterion_main, Criterion};
use std::collections::{BTreeSet, HashMap};
use std::hint::black_box;

/// `Lookup` makes this many passes: 20, or 21 for a slowdown of 5% with the same machine code.
const PASSES: &str = include_str!("../passes.txt");

fn make_words(count: usize) -> Vec<String> {
    let syllables: Vec<_> = "to ken iz er Un re ing é the a 42 st".split(' ').collect();
    let mut state = 1u32;
    let mut next = || {
        state = state.wrapping_mul(1664525).wrapping_add(1013904223);
        syllables[(state >> 16) as usize % syllables.len()]
    };
    (0..count).map(|i| (0..=i % 3).map(|_| next()).collect()).collect()
}

fn count(words: &[String]) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    for word in words {
        *counts.entry(word.as_str()).or_default() += 1;
    }
    counts
}

fn run<T>(c: &mut Criterion, name: &str, work: impl Fn() -> T) {
    c.bench_function(name, |b| b.iter(&work));
}

fn benchmarks(c: &mut Criterion) {
    let all = make_words(1000);
    let (joined, counts) = (all.join(" "), count(&all));
    let (words, text) = (|| black_box(&all), || black_box(&joined));
    let passes: usize = black_box(PASSES).parse().unwrap();
    let look_up = || words()[..200].iter().map(|word| counts[word.as_str()]).sum::<usize>();
    run(c, "Lookup", || (0..passes).map(|_| look_up()).sum::<usize>());
    run(c, "Count", || count(words()));
    run(c, "Split", || text().split_whitespace().collect::<Vec<_>>());
    run(c, "Join", || words().join(" "));
    run(c, "Lower", || text().to_lowercase());
    run(c, "Replace", || text().replace(' ', "▁"));
    run(c, "Checksum", || text().bytes().fold(0u64, |sum, byte| (sum ^ byte as u64).wrapping_mul(0x100000001b3)));
    run(c, "Offsets", || text().char_indices().filter(|(_, c)| c.is_alphabetic()).collect::<Vec<_>>());
    run(c, "Sort", || words().iter().collect::<BTreeSet<_>>());
    run(c, "Save", || format!("{:?}", words()));
}

criterion_group!(benches, benchmarks);
criterion_main!(benches);
