//! ARFF.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    centromap_fuzz::read("file.arff", bytes, &Default::default());
});
