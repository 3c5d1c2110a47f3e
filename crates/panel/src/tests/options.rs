//! Every option of both lists, chosen through the keys.

use super::*;

/// An option a line: its control and, for a manual one, the digits that are keyed in to get it.
const DGT_2000: &str = "\
5m
25m
10405 02030 = 1h4m5s vs 20m30s
2h, 1h
00500 00400 01234 = 5m, 12m34s vs 4m, 12m34s
2h, 1h, 30m
20000 20000 10000 01500 = 2h, 1h, 15m
2h, 1h repeat
20000 10000 03000 = 2h, 30m repeat vs 1h, 30m repeat
20m, 0s+10s
25m, 0s+10s
1h, 0s+30s
2h, 0s+30s
02000 01000 010 105 = 20m, 0s+10s vs 10m, 0s+1m5s
2h, 30m, 0s+30s
2h, 1h, 0s+30s
20000 20000 04500 020 = 2h, 45m, 0s+20s
5m bronstein 3s
25m bronstein 10s
00500 00500 003 007 = 5m bronstein 3s vs 5m bronstein 7s
3m+2s
25m+10s
00400 00100 003 001 = 4m+3s vs 1m+1s
40/90m+30s, 30m+30s
14000 14000 030 40 05000 20 01500 00 00500 = 40/100m+30s, 20/50m+30s, 15m+30s, 5m+30s
1h byoyomi 1x20s
2h byoyomi 1x30s
03000 03000 045 5 = 30m byoyomi 5x45s
hourglass 1m
00130 00045 = hourglass 90s vs hourglass 45s
gong 10s
00015 = gong 15s";

const DGT_2010: &str = "\
5m
25m
95959 00001 = 9h59m59s vs 1s
2h, 30m
13000 13000 03000 = 90m, 30m
2h, 1h, 30m
20000 15000 10000 01500 = 2h, 1h, 15m vs 1h50m, 1h, 15m
2h, 1h repeat
20000 20000 03000 = 2h, 30m repeat
25m, 5m+10s
2h, 15m+30s
20000 20000 02000 015 = 2h, 20m+15s
2h, 1h, 15m+30s
20000 20000 10000 01000 959 = 2h, 1h, 10m+9m59s
3m+2s
25m+10s
90m+30s
01500 01500 010 000 = 15m+10s vs 15m
90m+30s, 15m+30s
90m+30s, 30m+30s
13000 13000 030 40 03000 20 00000 10 10000 = 40/90m+30s, 30m+30s
5m bronstein 3s
25m bronstein 10s
1h55m bronstein 5s
00000 00100 005 005 = 0s bronstein 5s vs 1m bronstein 5s
1h byoyomi 1x20s
2h byoyomi 1x30s
00000 00000 030 1 = 0s byoyomi 1x30s
1h canadian 5m
04500 04500 01000 = 45m canadian 10m
hourglass 1m
00200 00200 = hourglass 2m
gong 10s
00100 = gong 1m
25m upcount
02500 02000 = 25m upcount vs 20m upcount";

#[test]
fn all_68_options_give_their_controls() {
    for (model, table, count) in [("dgt2000", DGT_2000, 32), ("dgt2010", DGT_2010, 36)] {
        let mut panel = after(&format!("0 options {model}"));
        assert_eq!((panel.settings.options.choices().len(), table.lines().count()), (count, count));
        for (row, number) in table.lines().zip(1..) {
            let (digits, control) = row.split_once(" = ").unwrap_or(("", row));
            tap(&mut panel, Key::Ok, 1);
            for digit in digits.bytes().filter(u8::is_ascii_digit) {
                assert!(panel.is_in_setup(), "{model} {number} asks for too few digits");
                tap(&mut panel, Key::Plus, digit - b'0');
                tap(&mut panel, Key::Ok, 1);
            }
            assert!(!panel.is_in_setup(), "{model} {number} asks for too many digits");
            assert_eq!(
                (panel.option_number(), panel.game.control()),
                (Some(number), &control.parse().unwrap())
            );
            tap(&mut panel, Key::Power, 1);
            tap(&mut panel, Key::Plus, 1);
        }
    }
}

#[test]
fn a_clubs_options_follow_a_dgts_or_stand_alone() {
    let own = ["10+5", "DGT2000 32"].map(|text| text.parse().unwrap());
    for (model, before) in [(Some(Model::Dgt2000), 32), (None, 0)] {
        let mut panel = Panel::simulated(PanelSettings {
            options: OptionList::new(model, &own).unwrap(),
            ..PanelSettings::default()
        });
        tap(&mut panel, Key::Power, 1);
        tap(&mut panel, Key::Minus, 1);
        assert_eq!(panel.prompt().unwrap(), format!("Option {:02}: manual gong", before + 2));
        play(&mut panel, "0 tap minus; 0 tap ok");
        assert_eq!(panel.game.control().to_string(), "10m+5s");
    }
}

#[test]
fn manual_times_keep_their_sides_when_a_new_game_reseats_white() {
    let mut panel =
        after("0 start; 1 lever left; 2 result 1-0; 3 tap power; 3 tap plus 2; 3 tap ok 3; 3 tap plus 5");
    play(&mut panel, "3 tap ok 5; 3 tap plus; 3 tap start");
    assert_eq!((panel.white_side(), panel.game.control().to_string().as_str()), (Side::Right, "1m vs 5m"));
}
