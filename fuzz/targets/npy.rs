//! NPY: the first line is the header, and the rest are the values.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let header = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    let length = (header.len() as u16).to_le_bytes();
    for start in [&[&b"\x93NUMPY\x01\x00"[..], &length].concat()[..], b"\x93NUMPY"] {
        centromap_fuzz::read("file", &[start, bytes].concat(), &Default::default());
    }
});
