//! Parquet.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"PAR1") {
        centromap_fuzz::read("file", bytes, &Default::default());
    }
});
