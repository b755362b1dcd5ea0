//! Seeds from paths, and seeds from seeds.

const AXIS_PRIMES: [i32; 3] = [1_000_003, 1_000_033, 1_000_037];
const CODE_BITS: usize = 28;

/// The last 28 bits of each axis of a path.
pub fn tail_codes(path: &[[u8; 3]]) -> [i32; 3] {
    [0, 1, 2].map(|axis| {
        let bits = path.iter().rev().flat_map(|block| (0..4).map(move |n| block[axis] >> n & 1));
        bits.take(CODE_BITS).enumerate().map(|(place, bit)| i32::from(bit) << place).sum()
    })
}

/// The seed of the place `steps` away from `codes`, over as many axes as they have.
pub fn tail_seed(codes: &[i32], steps: &[i32], salt: i32, world: i32) -> i32 {
    let range = 1 << CODE_BITS;
    let nearby = codes.iter().zip(steps).map(|(code, step)| match code.wrapping_add(*step) {
        code if code < 0 => code + range,
        code if code >= range => code - range,
        code => code,
    });
    let terms = nearby.zip(AXIS_PRIMES).chain([(salt, 1_000_537), (world, 1_000_541)]);
    terms.fold(0, |sum, (value, prime)| sum.wrapping_add(value.wrapping_mul(prime)))
}

/// The child of `parent` for one thing of a category.
pub fn derive(parent: u64, category: u16, number: i32) -> u64 {
    let packed = (u64::from(category) << 32) ^ i64::from(number) as u64;
    murmur2::murmur64a(&packed.to_le_bytes(), parent)
}
