// Smooths a signal into padded rows, then subtracts each row's mean from every third sample.
#![no_std]

#[no_mangle]
pub fn smooth(signal: &[f32], rows: &mut [f32], width: usize) -> usize {
    let mut means = signal.windows(4).map(|w| w.iter().sum::<f32>() * 0.25);
    let mut filled = 0;
    for (r, row) in rows.chunks_mut(width + 3).enumerate() {
        let mut total = 0.0;
        for (slot, mean) in row.iter_mut().take(width).zip(means.by_ref()) {
            *slot = mean;
            total += mean;
            filled += 1;
        }
        row.iter_mut().skip(r % 4).step_by(3).rev().for_each(|x| *x -= total / width as f32);
    }
    filled
}
