//! `gpt2/encode` for tango, with the uniform plant. Its size is in a file beside the program.

use std::{env, fs, hint::black_box, process::ExitCode, time::Instant};
use tango_bench::{benchmark_fn, cli, metrics::CpuTime};
use tokenizers::Tokenizer;

const CALL_COST: f64 = 4.0;

struct Work {
    tokenizer: &'static Tokenizer,
    lines: &'static [String],
    next: usize,
    size: f64,
    debt: f64,
}

impl Work {
    fn encode_next(&mut self) {
        let line = self.lines[self.next].as_str();
        self.next = (self.next + 1) % self.lines.len();
        let cost = line.len() as f64 + CALL_COST;
        self.debt += self.size * cost;
        if self.debt > 0.0 {
            self.debt -= cost;
            black_box(self.tokenizer.encode(line, false).unwrap());
        }
        black_box(self.tokenizer.encode(line, false).unwrap());
    }

    /// The time with the plant over the time without, for each pair of passes, as cost.py does it.
    fn ratios(&mut self, size: f64, seconds: f64) -> Vec<f64> {
        let (started, mut ratios) = (Instant::now(), vec![]);
        while started.elapsed().as_secs_f64() < seconds {
            let mut totals = [0.0; 2];
            for pass in 0..2 {
                for line in 0..self.lines.len() {
                    let on = (line / 50 + pass) % 2;
                    self.size = size * on as f64;
                    let start = Instant::now();
                    self.encode_next();
                    totals[on] += start.elapsed().as_secs_f64();
                }
            }
            ratios.push(totals[1] / totals[0]);
        }
        ratios
    }
}

fn main() -> cli::Result<ExitCode> {
    let arguments: Vec<String> = env::args().collect();
    // Loaded on first use, which spares the process that only directs the two sides.
    static LOADED: std::sync::LazyLock<(Tokenizer, Vec<String>)> = std::sync::LazyLock::new(|| {
        let tokenizer = Tokenizer::from_file(env::var("MODEL").unwrap()).unwrap();
        let lines: Vec<String> = serde_json::from_slice(&fs::read(env::var("ITEMS").unwrap()).unwrap()).unwrap();
        for line in &lines {
            tokenizer.encode(line.as_str(), false).unwrap();
        }
        (tokenizer, lines)
    });
    let work = |size| Work { tokenizer: &LOADED.0, lines: &LOADED.1, next: 0, size, debt: 0.0 };
    if arguments[1] == "cost" {
        println!("{:?}", work(0.0).ratios(arguments[2].parse()?, arguments[3].parse()?));
        return Ok(ExitCode::SUCCESS);
    }
    let size: f64 = fs::read_to_string(env::current_exe()?.with_extension("size"))?.parse()?;
    let call = move || {
        let mut work = work(size);
        move || work.encode_next()
    };
    cli::run(vec![
        benchmark_fn("wall", move |b| b.iter(call())),
        benchmark_fn("cpu", move |b| b.metric::<CpuTime>().iter(call())),
    ])
}
