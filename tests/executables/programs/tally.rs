fn pick(items: &[u32], at: usize) -> u32 {
    items[at]
}

#[allow(unconditional_recursion)]
fn descend(depth: u64) -> u64 {
    std::hint::black_box(descend(depth + 1)) + 1
}

fn main() {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    match words.iter().map(|word| &**word).collect::<Vec<_>>()[..] {
        ["--order", "backwards"] => println!("{}", pick(&[1, 2], words.len())),
        ["--order", _] => println!("in order"),
        ["d", "e", "e", "p", "!"] => println!("{}", descend(0)),
        ["c", "a", "u", "g", "h", "t"] => drop(std::panic::catch_unwind(|| pick(&[], 1))),
        _ => {
            eprintln!("usage: tally --order ORDER");
            std::process::exit(101)
        }
    }
}
