use super::*;

fn import(text: &str) -> Result<(Vec<Person>, Import), String> {
    read_players(text, Wanted::Everything(2027))
}

/// All that is known of each.
fn read(text: &str) -> Result<String, String> {
    let line = |Person { name, sex, title, rating, federation, fide_id, birth }: Person| {
        let known = [name, rating.to_string(), title, federation, fide_id, sex, birth];
        known.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    };
    Ok(import(text)?.0.into_iter().map(line).collect::<Vec<_>>().join("; "))
}

#[test]
fn a_list_is_read_as_spreadsheets_save_it() {
    for text in [
        "Name,Rating\n\"Heron, Grey\",2100\n=1+1,\nTotal,2100",
        "Name\u{a0}\u{a0}\u{a0}\u{a0}\u{a0}\u{a0}\u{a0}\u{a0}\u{a0}Rating\nHeron,\u{a0}Grey\u{a0}\u{a0}2100\n=1+1",
        "Club open;;\n;;\nNo.;ELO;NAME\n1;2.100;Heron, Grey\n;;\n2;-;=1+1",
        "sep=\t\nSurname\tFirst name\tFIDE rating\nHeron\tGrey\t2100.0\n=1+1\t\tunrated",
        "{\"username\":\"Heron, Grey\",\"rating\":2100}\n{\"username\":\"=1+1\",\"sheet\":{}}",
        "Start list\n\nNo  Name          Rating\n--  ------------  ------\n 1  Heron, Grey     2100\n 2  =1+1\n",
    ] {
        assert_eq!(read(text).as_deref(), Ok("Heron, Grey 2100; =1+1 0"), "{text}");
    }
    assert_eq!(read("Heron, Grey\n\nTern"), read("Name\nHeron, Grey\nTern"));
    assert_eq!(read("Name;Surname\nLisa;Li").unwrap(), "Li, Lisa 0");
}

#[test]
fn headings_may_be_in_a_clubs_own_language() {
    for header in [
        "Priimek in ime;Rating FIDE;Naziv;Država;FIDE ID;Spol;Datum rojstva",
        "Фамилия, имя;Рейтинг;Звание;Федерация;Код FIDE;Пол;Дата рождения",
        "Ονοματεπώνυμο;ΕΛΟ;Τίτλος;Ομοσπονδία;FIDE-ID;Φύλο;Ημ. γέννησης",
        "Nom et prénom;Classement;Titre;Pays;Code FIDE;Sexe;Né(e) le",
        "Apellidos y nombre;Elo FIDE;Título;Federación;ID FIDE;Sexo;Fecha de nacimiento",
        "Nazwisko i imię;Ranking;Tytuł;Federacja;Nr FIDE;Płeć;Data urodzenia",
        "Spielername;FIDE-Elo;FIDE-Titel;FIDE-Land;FIDE-ID;Geschlecht;Geburtsdatum",
    ] {
        let text = format!("{header}\nHeron, Grey;2100;wf;SLO;9900001;F;31.12.1990");
        assert_eq!(read(&text).as_deref(), Ok("Heron, Grey 2100 WFM SLO 9900001 w 1990/12/31"), "{header}");
    }
    assert_eq!(read("Nombre;Sexo\nA;H\nB;M").unwrap(), "A 0 m; B 0 w");
    assert_eq!(read("Ranking;Name;Place of birth\n1;A;Reeds").unwrap(), "A 0");
}

#[test]
fn every_heading_of_the_first_release_is_still_read() {
    for (headings, cell, read_as) in [
        ("name player playername fullname spieler participant nom nombre nome naam imia fio", "", ""),
        ("lastname surname familyname nachname last apellidos cognome familiia", "L", "L, A 0"),
        ("firstname givenname forename vorname first prenom", "F", "A, F 0"),
        (
            "rating elo fiderating rtg rtgi eloint irtg rtgn elonat nationalrating standardrating dwz reiting",
            "1800",
            "A 1800",
        ),
        ("title titel tit federation fed country nation", "WIM", "A 0 WIM"),
        ("fideid fideno idfide fidenumber", "9900001", "A 0 9900001"),
        ("sex gender", "f", "A 0 w"),
        ("birth birthdate dateofbirth birthday born dob birthyear geburt", "1990", "A 0 1990"),
    ] {
        for heading in headings.split(' ') {
            let (text, read_as) = if cell.is_empty() {
                (format!("{heading}\nA"), "A 0")
            } else {
                (format!("Name,{heading}\nA,{cell}"), read_as)
            };
            assert_eq!(read(&text).as_deref(), Ok(read_as), "{heading}");
        }
    }
}

#[test]
fn no_player_or_part_of_a_name_is_lost_and_no_label_becomes_a_player() {
    for (text, people) in [
        ("Jo Wren\nTim Round\nAl Heron", "Jo Wren 0; Tim Round 0; Al Heron 0"),
        ("Wren 2200\n\nHeron 1800\nKite 1700\nRook 1600", "Wren 2200; Heron 1800; Kite 1700; Rook 1600"),
        ("Club Blitz 2026\nGroup A:\nGM Wren 2500\nReserves:\nHeron unrated\nBYE", "Wren 2500 GM; Heron 0"),
        ("1. Wren\n2. 007bond\nHeron", "Wren 0; 007bond 0; Heron 0"),
        ("Player 0\nPlayer 1", "Player 0 0; Player 1 0"),
        ("Name;Elo\nGruppe A;\nWren;1800\nAverage rating;1800", "Wren 1800"),
        ("| Your name | Current rating |\n|---|:---:|\n| Wren | 1800 |", "Wren 1800"),
        ("Name;EloI;EloN\nWren;;Restpartien\nHeron;;1700", "Wren 0; Heron 1700"),
        ("Ad;Soyad\nGri;Turna", "Turna, Gri 0"),
        ("Nombre;Primer apellido;Segundo apellido\nReal;Garza;Gris", "Garza Gris, Real 0"),
        ("Naam;Voornaam;Tussenvoegsel\nReiger;Blauwe;van den", "van den Reiger, Blauwe 0"),
    ] {
        assert_eq!(read(text).as_deref(), Ok(people), "{text}");
    }
    assert!(import("Name;Strength\nWren;1800").unwrap().1.notes[0].starts_with("Nobody is rated"));
}

#[test]
fn an_import_tells_of_each_column_and_line() {
    let text = "Starting rank;;;;;;\nNo.;;Name;RtgI;RtgN;Club/City;Typ\n1;GM;Heron Grey;2600;2590;Reeds;\n2;;Tern Arctic;0;1800;;\n\
        All details are on the web;;;;;;";
    assert_eq!(read(text).unwrap(), "Heron Grey 2600 GM; Tern Arctic 1800");
    let (_, Import { used, ignored, players, rated, .. }) = import(text).unwrap();
    let parts =
        |parts: Vec<crate::FilePart>| parts.into_iter().map(|each| each.part).collect::<Vec<_>>().join(", ");
    assert_eq!(parts(used), r#"column 2, column "Name", column "RtgI", column "RtgN""#);
    assert_eq!(
        (parts(ignored), players, rated),
        (r#"line 1, column "No.", column "Club/City", line 5"#.into(), 2, 2)
    );
}

#[test]
fn a_rating_may_have_a_mark_after_it() {
    for cell in ["1850A", "1850 F", "1850P12", "1850/12", "1850*", "1850?", "1850-40", "1850 (P12)", "(1850)"]
    {
        assert_eq!(read(&format!("Name;Rating\nA;{cell}")).as_deref(), Ok("A 1850"), "{cell}");
    }
    for cell in ["185O", "1850-1900", "18 50", "1850 rapid"] {
        assert!(read(&format!("Name;Rating\nA;{cell}")).is_err(), "{cell}");
    }
}

#[test]
fn a_typed_list_may_have_a_title_numbers_and_ratings() {
    for text in [
        "Grey Heron 2100\nArctic Tern\nWren 1500\nRook 1400",
        "Club championship 2027\n1. Grey Heron (2100)\n2. Arctic Tern\n3. Wren - 1500\n4. Rook, 1400",
        "Ime in priimek Rating\n- Grey Heron 2100\n- Arctic Tern\n- Wren 1500\n- Rook 1400",
        "Friday\n\nGrey Heron\t2100\nArctic Tern\nWren;1500\nRook 1400",
    ] {
        assert_eq!(
            read(text).as_deref(),
            Ok("Grey Heron 2100; Arctic Tern 0; Wren 1500; Rook 1400"),
            "{text}"
        );
    }
    assert_eq!(read("Guest 1001\nGuest 1002").unwrap(), "Guest 1001 0; Guest 1002 0");
    assert!(import("Xyzzy\nA a\nB b\nC c").unwrap().1.notes[0].contains("If it is a heading"));
}

#[test]
fn dates_of_birth_are_read_in_one_order_or_refused() {
    let births = |cells: &str| {
        let rows: Vec<_> =
            ('A'..).zip(cells.split(' ')).map(|(name, cell)| format!("{name};{cell}")).collect();
        let people = import(&format!("Name;Born\n{}", rows.join("\n")))?.0;
        Ok::<_, String>(people.into_iter().map(|person| person.birth).collect::<Vec<_>>().join(" "))
    };
    for (cells, read) in [
        ("03/04/1990 12/31/1990", "1990/03/04 1990/12/31"),
        ("03/04/1990 31/12/1990", "1990/04/03 1990/12/31"),
        ("03.04.1990 1.6.15 1.6.28", "1990/04/03 2015/06/01 1928/06/01"),
        ("12-Mar-90 n/a 1990-03 90", "1990/03/12  1990/03/00 1990"),
        (
            "1990-12-31 1990 19901231 1990/00/00 05/05/1990 0",
            "1990/12/31 1990 1990/12/31 1990/00/00 1990/05/05 ",
        ),
    ] {
        assert_eq!(births(cells).as_deref(), Ok(read));
    }
    for (cells, error) in [
        ("1990 03/04/1990", "line 3 has \"03/04/1990\", and no date of birth tells the day from the month"),
        (
            "31/12/1990 12/31/1990",
            "the dates of birth are not all in one order: line 2 has \"31/12/1990\", but line 3",
        ),
        ("banana", "line 2: a date of birth is written as"),
        ("31.02.1990", "line 2: a date of birth is written as"),
        ("2090", "line 2: a date of birth is written as"),
        ("33238", "line 2: the date of birth is 33238, which is a spreadsheet's"),
    ] {
        assert!(births(cells).unwrap_err().starts_with(error), "{:?}", births(cells));
    }
}

#[test]
fn what_is_wrong_is_named_with_its_line_and_quoted_briefly() {
    for (text, error) in [
        ("Name,Rating\nHeron, Grey,2100", "line 2: it has more cells"),
        ("Name,Rating\nA,1\n\nB,21.5", "line 4: the rating is \"21.5\""),
        ("Name\nTern\ntern", "line 3: tern is on the list twice"),
        ("Name\n\"Tern\nWren", "line 2: a cell runs on"),
        ("Name\nTern\n```", "line 3: \"```\" is not a name"),
        ("Name\nTe\0rn", "line 2: the name \"Te\\0rn\" has a control character"),
        ("Tern,2100,NOR", "line 1: a list with several columns needs a header"),
        ("Tern  2100  NOR", "line 1: a list with several columns needs a header"),
        ("Tern 2012\nWren 2014\nRook 2011", "line 1: the numbers could be ratings or years"),
        ("Name,Rating\u{1b}[0m\nTern,2100", "line 1: the header has a control character"),
        ("Nr Name   Elo\n1  Wren  1800\nPrinted on Monday", "line 3: it does not fit the header's columns"),
        ("<players></players>", "it is XML"),
        (&format!("Name,Rating\nA,{}", "x".repeat(60_000)), "line 2: the rating is \"xxx"),
        (&format!("Name,Rating\n\"A{}", "x\n".repeat(60_000)), "line 2: a row may be 64 KiB long"),
    ] {
        let found = read(text).unwrap_err();
        assert!(found.starts_with(error) && found.len() < 200, "{found:.300}");
    }
}
