use centromap::analysis::analyze;
use centromap::model::Model;
use centromap::options::Options;
use centromap::prepare::{Role, Selection, decide};
use centromap_io::{BadCells, Batches, Decimal, Header, ReadOptions, text_column};

use crate::{assert_mentions, gzip, read, read_with, refusal, shown, with_role};

const CLEAN: &str = "town,sales,share\nKöln,1234.5,12\nZürich,-20,7.5\nMünchen,,3\n";

#[test]
fn untidy_files_give_the_clean_files_table() {
    let clean = shown(&read(CLEAN));
    assert_eq!(clean, "town sales share / 'Köln' 1234.5 12 / 'Zürich' -20 7.5 / 'München' _ 3");
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = CLEAN.chars().map(|letter| letter as u8).collect();
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " | "),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace('\n', ",\n").replacen(",\n", "\n", 1),
        CLEAN.replace('\n', "\n\n,,\n"),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("Sales by town\nExported: today\n\n{CLEAN}"),
        format!("Sales by town,,\n,,\n{CLEAN}"),
        format!("Sales, spring, all towns\n\n{CLEAN}"),
        CLEAN.replacen('\n', "\n,[EUR],%\n", 1), format!("```csv\n{CLEAN}```\n"), format!("# made by a script\n{CLEAN}# the end\n"),
        format!("{CLEAN}Total,1214.5,22.5\nAverage,607.25,7.5\n\nSource: the shop's books\n"),
        "\"town\", \"sales\" , share\n\" Köln \",\"$1,234.50\",12%\nZürich,($20.00),7.5 %\nMünchen,N/A,3%\n".into(),
        "town;sales;share\nKöln;1.234,50 €;12\nZürich;−20 €;7,5\nMünchen;-;3\n".into(),
        "town;sales;share\nKöln;1\u{a0}234,5;12\nZürich;20-;7,5\nMünchen;#N/A;3\n".into(),
        "town;sales;share\nKöln;CHF 1'234.50;12\nZürich;-20;7.5\nMünchen;null;+3\n".into(),
    ];
    for file in texts.into_iter().map(String::into_bytes).chain([utf16, latin1, gzip(CLEAN)]) {
        assert_eq!(shown(&read(&file)), clean, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn headers_are_found_or_found_absent() {
    for (file, table) in [
        ("1.5,2\n3,4\n", "column_1 column_2 / 1.5 2 / 3 4"),
        ("1,2,3\n4,5,6\n", "column_1 column_2 column_3 / 1 2 3 / 4 5 6"),
        (
            "5.1,3.5,setosa\n4.9,3,setosa\n",
            "column_1 column_2 column_3 / 5.1 3.5 'setosa' / 4.9 3 'setosa'",
        ),
        ("0,1\n0.5,2\n", "0 1 / 0.5 2"),
        ("land,2019,2020\nA,1.5,9\n", "land 2019 2020 / 'A' 1.5 9"),
        ("land,1990,2005,2007\nA,1,9,4\n", "land 1990 2005 2007 / 'A' 1 9 4"),
        ("400,410,420\n0.3,0.1,0.2\n", "400 410 420 / 0.3 0.1 0.2"),
        (",x\n0,5\n1,7\n", "column_1 x / 0 5 / 1 7"),
        ("x,x,,x_2\n1,2,3,4\n", "x x_3 column_3 x_2 / 1 2 3 4"),
        ("\"x\",\"y\"\n\"a\",1,2\n\"b\",3,4\n", "column_1 x y / 'a' 1 2 / 'b' 3 4"),
        ("# x y\n 1.0e+00  2.5e+00\n-3.0e+00  4.0e+00\n", "column_1 column_2 / 1 2.5 / -3 4"),
        ("# x,y\n1,2\n", "x y / 1 2"),
        ("x\n1\n2\n", "x / 1 / 2"),
        ("a,b\nc,d\n", "a b / 'c' 'd'"),
        ("x,y\n", "x y"),
    ] {
        assert_eq!(shown(&read(file)), table, "{file}");
    }
    let told = |header| ReadOptions { header: Some(header), ..ReadOptions::default() };
    assert_eq!(shown(&read_with("7,3\n1,2\n", &told(Header::Yes))), "7 3 / 1 2");
    assert_eq!(
        shown(&read_with("a,b\nc,d\n", &told(Header::No))),
        "column_1 column_2 / 'a' 'b' / 'c' 'd'"
    );
}

#[test]
fn rows_that_only_resemble_a_footer_are_kept() {
    let table = read("company,sales,staff\nShell,300,90\nBP,200,70\nTotal,250,100\n");
    assert_eq!(table.rows(), 3);
    assert_eq!(read("name,x,y\nAl Bo,1,2\nCy Do,,\n").rows(), 2);
}

#[test]
fn what_is_left_out_is_noted() {
    let notes = read("Title\nname,x,y\na,1,2\n,,\nb,3,4\nTotal,4,6\n,,\n").notes.join("; ");
    assert_mentions(&notes, &["line 2", "totals", "1 empty row"]);
}

#[test]
fn a_row_of_the_wrong_length_is_refused_with_its_line() {
    assert_mentions(&refusal("x,y,z\n1,2,3\n4,5\n"), &["file: line 3", "2 cells"]);
    assert_mentions(&refusal("x,y\n1,2\n3\n"), &["line 3", "1 cell"]);
    assert_mentions(&refusal("n,x\n\"a\nb\",1\nc,2\nd,3,4\ne,5\n"), &["line 5", "3 cells"]);
    assert_mentions(&refusal("x\n1,5\n2,25\n3,5\n"), &["line 2", "--delimiter"]);
}

#[test]
fn a_stray_quote_never_merges_rows() {
    assert_eq!(
        shown(&read("n,x\n5\" nail,1\n\"big\" box,2\n")),
        "n x / '5\" nail' 1 / '\"big\" box' 2"
    );
    assert_mentions(&refusal("n,x\na,1\n\"b,2\n\"c\",3\n"), &["line 3", "quote"]);
    assert_mentions(&refusal("n,x\na,1\n\"b,2\nc,3\n"), &["line 3", "quote"]);
}

#[test]
fn na_is_a_class_among_codes_and_missing_among_numbers() {
    assert_eq!(
        shown(&read("x,class\n1,NA\nNA,None\n3,EU\n")),
        "x class / 1 'NA' / _ 'None' / 3 'EU'"
    );
    assert_eq!(shown(&read("x,sex\n1,NA\nNA,male\n")), "x sex / 1 _ / _ 'male'");
}

#[test]
fn a_bad_cell_is_refused_only_where_its_column_is_needed() {
    let file = "x,y\n1.5,2\n2.5,12x\n3.5,4\n";
    assert_mentions(&refusal(file), &["line 3", "column \"y\"", "\"12x\"", "--bad-cells missing"]);
    assert_mentions(&refusal("x\n1\ninf\n2\n"), &["line 3", "\"inf\""]);
    assert_mentions(
        &refusal("x,y\n1.5,tbd\n2,tbd\n3,0.5\n4,tbd\n5,0.7\n6,tbd\n7,0.2\n"),
        &["line 2", "\"tbd\""],
    );
    let ignoring = Selection { ignore: vec!["y".into()], ..Selection::default() };
    assert!(decide(&read(file), &ignoring).is_ok());
    let lenient = ReadOptions { bad_cells: BadCells::Missing, ..ReadOptions::default() };
    assert_eq!(shown(&read_with(file, &lenient)), "x y / 1.5 2 / 2.5 _ / 3.5 4");
    assert_eq!(with_role(&read("InvoiceNo,x\n536,1.5\nC537,2\n538,4\n"), Role::Id), ["InvoiceNo"]);
}

#[test]
fn a_doubtful_decimal_mark_is_settled_by_the_file_or_refused() {
    let file = "x;y\n1.234;5\n2.500;6\n";
    assert_mentions(&refusal(file), &["line 2", "\"1.234\"", "--decimal"]);
    let comma = ReadOptions { decimal: Some(Decimal::Comma), ..ReadOptions::default() };
    assert_eq!(shown(&read_with(file, &comma)), "x y / 1234 5 / 2500 6");
    assert_eq!(shown(&read("x;y\n1.234;0,5\n")), "x y / 1234 0.5");
    assert_mentions(&refusal("x\ty\tz\n1.234\t0,5\t0.5\n2.000\t1,5\t1.5\n"), &["--decimal"]);
    assert_eq!(shown(&read("x,y\n1.234,\"1,234\"\n")), "x y / 1.234 1234");
    assert_eq!(
        shown(&read("x;y\n12.669;1\n7.057;2\n6.353;3\n214;4\n987;5\n507;6\n")),
        "x y / 12669 1 / 7057 2 / 6353 3 / 214 4 / 987 5 / 507 6"
    );
    assert_mentions(&refusal("x;y\n1,5;1\n2,5;2\n3.5;3\n"), &["line 4", "decimal point"]);
}

#[test]
fn codes_keep_their_digits() {
    let file = "zip,key,x\n01234,9007199254740993,007\n98765,9007199254740995,120\n";
    assert_eq!(
        shown(&read(file)),
        "zip key x / '01234' '9007199254740993' 7 / '98765' '9007199254740995' 120"
    );
    let options = ReadOptions {
        numbers: vec!["zip".into()],
        known: vec![("x".into(), false)],
        ..ReadOptions::default()
    };
    assert_eq!(shown(&read_with("zip,x\n01234,1.50\n", &options)), "zip x / 1234 '1.50'");
    let misspelt = centromap_io::read_bytes("file", b"zap,x\n1,2\n", &options, &()).unwrap_err();
    assert_mentions(&misspelt.to_string(), &["no column \"zip\""]);
}

#[test]
fn a_unit_that_a_column_shares_is_dropped() {
    let table = read("mass;age;heat\n12 kg;1 year;-3°C\n7,5KG;4 years;20 °C\nn/a;null years;5\n");
    assert_eq!(shown(&table), "mass age heat / 12 1 -3 / 7.5 4 20 / _ _ 5");
    assert_eq!(decide(&table, &Selection::default()).unwrap()[2].reason, "numeric, in °C");
    let one_other = "mass\n1 kg\n2 kg\n500 g\n3 kg\n4 kg\n";
    assert_mentions(&refusal(one_other), &["line 4", "\"500 g\" is not a number in kg"]);
}

#[test]
fn codes_ranks_multiples_and_mixed_units_stay_text() {
    for cells in ["12B,14B,7B", "4th,5th,6th", "12k,15k,950", "1.2m,3m,950000", "5 mW,6 MW,7 mW"] {
        let table = read(format!("x,y\n{},1\n", cells.replace(',', ",1\n")));
        assert!(table.column(0).cells.numbers().is_none(), "{cells}");
    }
}

#[test]
fn a_model_refuses_another_unit() {
    let options = Options { k: Some(2.into()), ..Options::default() };
    let fitted = analyze(&read("mass\n1 kg\n2 kg\n9 kg\n"), &options, None, &()).unwrap();
    let model = Model::from_json(&fitted.model.unwrap().to_json()).unwrap();
    let assign =
        |file| model.assign(&read_with(file, &ReadOptions::default().for_model(&model)), &());
    for file in ["mass\n8 kgs\n", "mass\n8\n"] {
        assert_eq!(assign(file).unwrap().rows[0].map(|row| row.cluster), fitted.labels[2]);
    }
    assert_mentions(&assign("mass\n8 lb\n").unwrap_err().to_string(), &["in lb", "on kg"]);
}

#[test]
fn users_can_add_spellings_of_missing() {
    let options =
        ReadOptions { missing: vec!["-999".into(), "tbd".into()], ..ReadOptions::default() };
    assert_eq!(
        shown(&read_with("x,t\n-999.0,tbd\ntbd,a\n2,b\n", &options)),
        "x t / _ _ / _ 'a' / 2 'b'"
    );
}

#[test]
fn a_frames_strings_are_read_as_a_files_are() {
    let texts = [Some("$1,200.50"), None, Some(" 3 ")].into_iter().collect();
    let column = text_column("price", texts, &ReadOptions::default());
    assert_eq!(
        shown(&centromap::table::Table::new(vec![column]).unwrap()),
        "price / 1200.5 / _ / 3"
    );
}

#[test]
fn other_files_are_refused_by_kind() {
    assert_mentions(&refusal(" \n"), &["empty"]);
    assert_mentions(&refusal("[{\"x\": 1}]"), &["JSON"]);
    assert_mentions(&refusal(b"\x89PNG\r\n\x1a\n\0\0"), &["not a table"]);
    assert_mentions(&refusal(&gzip(CLEAN)[..30]), &["gzip"]);
}

#[test]
fn a_file_of_several_blocks_is_the_same_whole_and_in_batches() {
    const ROWS: usize = 40_000;
    let note = |row: usize| format!("{row} \"é\",\r\n{}", "x".repeat(row % 230 + 1));
    let mut file = String::from("note,x\r\n");
    (0..ROWS)
        .for_each(|row| file += &format!("\"{}\",{row}.5\r\n", note(row).replace('"', "\"\"")));
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&path, &file).unwrap();
    let options = ReadOptions::default();
    let batches: Vec<_> = Batches::open(&path, &options).unwrap().map(Result::unwrap).collect();
    assert!(batches.len() > 1);
    for tables in [batches, vec![read(&file)]] {
        let rows: Vec<_> =
            tables.iter().flat_map(|table| (0..table.rows()).map(move |at| (table, at))).collect();
        assert_eq!(rows.len(), ROWS);
        for (row, (table, at)) in rows.into_iter().enumerate() {
            assert_eq!(table.column(0).cells.text(at).unwrap(), note(row));
            assert_eq!(table.column(1).cells.numbers().unwrap().get(at), row as f64 + 0.5);
        }
    }
    assert_mentions(&refusal(file + "last,12x\r\n"), &[&format!("line {}", 2 * ROWS + 2)]);
}
