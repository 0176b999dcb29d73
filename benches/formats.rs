//! Reading and writing pattern files, in memory.

mod common;

use std::io;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sparse_life::format::{Format, WriteOptions};
use sparse_life::{Board, Simulation};

use common::soup;

fn large_rle(c: &mut Criterion) {
    let text = WriteOptions::new().to_text(&soup(4096)).unwrap();
    let simulation: Simulation = text.parse().unwrap();
    let mut group = c.benchmark_group("formats/RLE of soup 4096");
    group
        .sample_size(10)
        .throughput(Throughput::Bytes(text.len() as u64));
    group.bench_function("read", |b| b.iter(|| text.parse::<Simulation>().unwrap()));
    group.bench_function("write", |b| {
        b.iter(|| WriteOptions::new().write(&simulation, io::sink()).unwrap())
    });
}

fn each_format(c: &mut Criterion) {
    let board = soup(512);
    let mut group = c.benchmark_group("formats/soup 512");
    group
        .sample_size(20)
        .throughput(Throughput::Elements(board.population() as u64));
    for format in [
        Format::Rle,
        Format::Plaintext,
        Format::Life106,
        Format::Macrocell,
        Format::Json,
        Format::Csv,
        Format::Pbm,
    ] {
        let options = WriteOptions::new().with_format(format);
        let text = options.to_text(&board).unwrap();
        let simulation: Simulation = text.parse().unwrap();
        group.bench_function(format!("read {format} as a Board"), |b| {
            b.iter(|| text.parse::<Board>().unwrap())
        });
        group.bench_function(format!("read {format}"), |b| {
            b.iter(|| text.parse::<Simulation>().unwrap())
        });
        group.bench_function(format!("write {format}"), |b| {
            b.iter(|| options.write(&simulation, io::sink()).unwrap())
        });
    }
}

/// The fixed cost of a read, which matters to a program that parses many small patterns.
fn small_text(c: &mut Criterion) {
    c.bench_function("formats/parse a glider", |b| {
        b.iter(|| "bo$2bo$3o!".parse::<Board>().unwrap())
    });
}

criterion_group!(benches, large_rle, each_format, small_text);
criterion_main!(benches);
