//! The commonest numbers, such as `-12.345`, read eight bytes at a time with no loop.
//!
//! With up to seven digits on each side of the mark, the digits and the power of ten are both exact
//! floats, so one division rounds correctly.

const POWERS_OF_TEN: [u64; 8] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];
const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
/// Room for a sign, both words and the mark between them.
const WINDOW: usize = 18;

/// The short number that `bytes` starts with, and its length. None says nothing about the cell.
#[inline(always)]
pub(super) fn short_number(bytes: &[u8], mark: Option<u8>) -> Option<(f64, usize)> {
    let window: &[u8; WINDOW] = bytes.first_chunk()?;
    let sign_length = usize::from(window[0] == b'-');
    let (mut digits, count) =
        leading_digits(&window[sign_length..]).filter(|&(_, count)| count > 0)?;
    let (mut length, mut divisor) = (sign_length + count, 1);
    if Some(window[length]) == mark {
        let (fraction, count) = leading_digits(&window[length + 1..])?;
        divisor = POWERS_OF_TEN[count];
        digits = digits * divisor + fraction;
        length += 1 + count;
    }
    let size = digits as i64 as f64 / divisor as i64 as f64;
    // Signs are as good as random, so a branch on them would be mispredicted.
    let value = f64::from_bits(size.to_bits() | (sign_length as u64) << 63);
    (!window[length].eq_ignore_ascii_case(&b'e')).then_some((value, length))
}

/// The value and count of the digits that `bytes` starts with, if there are fewer than eight.
#[inline(always)]
fn leading_digits(bytes: &[u8]) -> Option<(u64, usize)> {
    let word = u64::from_le_bytes(*bytes.first_chunk()?) ^ (EACH_BYTE * u64::from(b'0'));
    // Adding 118 sets the top bit of every byte above 9.
    let others = (word.wrapping_add(EACH_BYTE * 118) | word) & (EACH_BYTE * 128);
    if others == 0 {
        return None;
    }
    let count = others.trailing_zeros() as usize / 8;
    // Shifting pads the digits with leading zeros. Then neighbours are joined: 8 to 4 to 2 to 1.
    let digits = word << 8 << (56 - 8 * count);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, count))
}
