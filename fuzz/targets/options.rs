//! Options as the command, Python and the app pass them: one that parses must read back the same.
#![no_main]

use centromap::layout::Grid;
use centromap::options::{ClusterCount, Options};
use centromap_io::ReadOptions;

const TABLE: &[u8] = b"name;x;y\na;1,5;2 kg\nb;NA;3 kg\nc;1.234;4 kg\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(k) = text.parse::<ClusterCount>() {
        assert_eq!(k.to_string().parse(), Ok(k));
    }
    if let Ok(grid) = text.parse::<Grid>() {
        assert_eq!(grid.to_string().parse(), Ok(grid));
    }
    if let Ok(options) = serde_json::from_str::<Options>(text)
        && options.check().is_ok()
    {
        let again: Options = serde_json::from_value(serde_json::json!(options)).unwrap();
        assert_eq!(again.to_arguments(), options.to_arguments());
    }
    if let Ok(reading) = serde_json::from_str::<ReadOptions>(text) {
        centromap_fuzz::read("file", TABLE, &reading);
    }
});
