//! The headings of a list of players, in the languages of the clubs and the programs that write them.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::date;
use crate::table::{Heading, folded};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Name,
    Last,
    First,
    /// As in Spain.
    SecondLast,
    /// Such as the Dutch "van der".
    Particle,
    Rating,
    Title,
    Federation,
    Country,
    FideId,
    Sex,
    Birth,
}

/// A rating's rank. Up to this one, it stands in for a better one that a player lacks.
pub const NATIONAL: usize = 2;
const OTHER_PACE: usize = 3;
/// The rank of a heading that has other meanings too. Its column is used only if its cells bear it out.
pub const DOUBTFUL: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    Of(Column, usize),
    Fide,
    Id,
    /// Of a rating, with its rank.
    Kind(usize),
    Place,
    Filler,
}

/// A whole heading is looked up as one word first. The first list that has a word gives its meaning.
const WORDS: [(Word, &str); 26] = [
    (
        Word::Of(Column::Name, 0),
        "name names fullname nom nombre nome nominativo naam imię jméno meno ime név nume namn navn nimi \
        isim имя фио ім'я піб име όνομα ονοματεπώνυμο ονομ/μο",
    ),
    (
        Word::Of(Column::Name, 1),
        "player players participant participants participante participantes spieler spielers spielername \
        teilnehmer joueur joueurs jugador jugadores jogador jogadores giocatore giocatori speler spelers deelnemer \
        deelnemers zawodnik zawodnika zawodnicy hráč hráče hráča hráči igralec igralca igralci igrač igrača igrači \
        udeleženci játékos versenyző jucător spelare spiller pelaaja sporcu oyuncu игрок игрока игроки участник \
        участника участники гравець учасник състезател παίκτης παίκτες αθλητής αθλητές",
    ),
    (Word::Of(Column::Name, 2), "username benutzername"),
    (
        Word::Of(Column::Last, 0),
        "lastname surname familyname last nachname familienname nomdefamille apellido apellidos apelido \
        primerapellido apellido1 sobrenome cognome achternaam nazwisko příjmení priezvisko priimek prezime vezetéknév efternamn etternavn \
        efternavn sukunimi soyad soyadı soyisim фамилия прізвище презиме επώνυμο επίθετο",
    ),
    (
        Word::Of(Column::First, 0),
        "firstname givenname forename first vorname prénom voornaam keresztnév prenume förnamn fornavn \
        etunimi ad adı",
    ),
    (Word::Of(Column::SecondLast, 0), "segundoapellido apellido2"),
    (Word::Of(Column::Particle, 0), "tussenvoegsel tussenvoegsels voorvoegsel"),
    (Word::Of(Column::Rating, 0), "rating ratings elo rtg рейтинг rejting эло αξιολόγηση"),
    (Word::Of(Column::Rating, 1), "eloi rtgi irtg eloint elofide srtng"),
    (Word::Of(Column::Rating, NATIONAL), "elon rtgn nrtg elonat dwz nwz ukd"),
    (Word::Of(Column::Rating, OTHER_PACE), "rrtng brtng"),
    (Word::Of(Column::Rating, DOUBTFUL), "ranking classement wertung wertungszahl grade fide twz"),
    (
        Word::Of(Column::Title, 0),
        "title titel tit titre título titolo tytuł titul titula naslov naziv cím titlu unvan звание звання \
        титла τίτλος",
    ),
    (Word::Of(Column::Title, 1), "wtit"),
    (
        Word::Of(Column::Federation, 0),
        "federation fed federación federação federazione federatie federacja federace federacija \
        föderation fideland федерация фед ομοσπονδία",
    ),
    (Word::Of(Column::Country, 0), "country nation land pays país paese kraj država ország страна χώρα"),
    (Word::Of(Column::FideId, 0), "fideid fideident idfide"),
    (Word::Of(Column::FideId, DOUBTFUL), "idnumber"),
    (
        Word::Of(Column::Sex, 0),
        "sex gender geschlecht sexe sexo sesso geslacht płeć pohlaví pohlavie spol nem kön kjønn køn \
        cinsiyet пол стать φύλο",
    ),
    (
        Word::Of(Column::Birth, 0),
        "birth birthdate birthday birthyear dateofbirth born dob yob bday geburt geburtsdatum geburtsjahr geburtstag \
        geboren geb gebdat jahrgang naissance néle néele nacimiento nascimento nascita geboortedatum geboortejaar \
        urodzenia narození narodenia ročník rojstva rojstni rojen letnik rođenja születési született nașterii född \
        födelsedatum født fødselsdato syntymäaika doğum рождения г.р народження раждане γέννησης",
    ),
    (Word::Id, "id no nr number num nummer ident code código codice kod fin številka код номер κωδικός"),
    (Word::Kind(1), "int international internacional standard std classical regular классика"),
    (
        Word::Kind(NATIONAL),
        "nat national nacional nazionale nacionalni nac uscf ecf cfc ffe feda fsi knsb pzszach нац \
        национальный ршф фшр εθνικό",
    ),
    (Word::Kind(OTHER_PACE), "rapid rapide blitz quick bullet lichess online рапид блиц"),
    (Word::Place, "place city town ort lieu lugar local luogo miejsce místo mesto место τόπος"),
    (
        Word::Filler,
        "and of the s your current full und des et de du complet y e del completo do en i a in és și och og ja ve и та отчество \
        και",
    ),
];

/// A line before the first player that has one of these is a title. A star stands for any ending.
const TITLE_WORDS: &str = "tournament* championship* participants entries entrants players members \
    turnier* *turnier *meisterschaft teilnehmer* tournoi championnat* inscrits torneo torneio campeonato campionato \
    inscritos iscritti toernooi* kampioenschap* deelnemers* turniej* mistrzostwa turnaj* prebor turnir* prvenstvo \
    seznam popis spisok spisak pervenstvo chempionat tournoua protathlema";

/// One of these may be a surname, so it takes two, or one and a year. Like those below, they are folded.
const HINTS_OF_TITLE: &str =
    "open club chess blitz rapid cup round section arena night league liga schach pokal sah sakh blits";
const TOTALS: &str = "total totals sum average summe gesamt durchschnitt moyenne totale totaal razem celkem skupaj itogo \
    vsego sunolo bye spielfrei";
const GROUPS: &str = "group section gruppe groupe grupo gruppo groep grupa skupina gruppa";

static MEANINGS: LazyLock<HashMap<String, Word>> = LazyLock::new(|| {
    let words = WORDS
        .iter()
        .rev()
        .flat_map(|&(meaning, words)| words.split_whitespace().map(move |word| (folded(word), meaning)));
    words.collect()
});

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric()).map(folded).filter(|word| !word.is_empty())
}

impl Heading for Column {
    fn of(heading: &str) -> Option<(Self, usize)> {
        let whole = folded(heading);
        match MEANINGS.get(&whole) {
            Some(&Word::Of(column, rank)) => return Some((column, rank)),
            Some(Word::Kind(_)) => return Some((Self::Rating, DOUBTFUL)),
            _ => {}
        }
        // FIDE's list heads its ratings with the month, as in JAN27.
        if whole.len() == 5 && date::month_named_in(&whole).is_some() && whole[3..].parse::<u8>().is_ok() {
            return Some((Self::Rating, DOUBTFUL));
        }
        let meaning =
            |word: &str| if word == "fide" { Some(Word::Fide) } else { MEANINGS.get(word).copied() };
        // As in PlayerName.
        let in_two = |at: usize| by_words(&[meaning(&whole[..at])?, meaning(&whole[at..])?]);
        if let Some(found) = (2..whole.len().min(20).saturating_sub(1)).find_map(in_two) {
            return Some(found);
        }
        let all: Vec<_> =
            words(heading).map(|word| meaning(&word)).filter(|&word| word != Some(Word::Filler)).collect();
        let is_of = |word: &Option<Word>, wanted: Self| matches!(word, Some(Word::Of(column, _)) if *column == wanted);
        if all.iter().any(|word| is_of(word, Self::Birth)) {
            let is_about_date = |word: &Option<Word>| {
                !matches!(word, Some(Word::Place))
                    && (is_of(word, Self::Birth) || !matches!(word, Some(Word::Of(..))))
            };
            return all.iter().all(is_about_date).then_some((Self::Birth, 0));
        }
        by_words(&all.into_iter().collect::<Option<Vec<_>>>()?)
    }
}

/// For a heading of several words, all known.
fn by_words(words: &[Word]) -> Option<(Column, usize)> {
    let has =
        |wanted: Column| words.iter().any(|word| matches!(word, Word::Of(column, _) if *column == wanted));
    let all = |is: fn(Word) -> bool| !words.is_empty() && words.iter().copied().all(is);
    if all(|word| matches!(word, Word::Of(Column::Name | Column::Last | Column::First, _))) {
        // "Player's last name" is not the whole name, unlike "Surname and name".
        let is_one_part = words.len() > 2 && has(Column::Last) != has(Column::First);
        let part = if has(Column::Last) { Column::Last } else { Column::First };
        Some((if is_one_part && words[0] == Word::Of(Column::Name, 1) { part } else { Column::Name }, 0))
    } else if has(Column::Rating)
        && all(|word| matches!(word, Word::Of(Column::Rating, _) | Word::Fide | Word::Kind(_)))
    {
        let rank = |word: &Word| match *word {
            Word::Of(_, rank) | Word::Kind(rank) => rank,
            _ => 1,
        };
        Some((Column::Rating, words.iter().map(rank).max()?))
    } else {
        match *words {
            [Word::Fide, Word::Id] | [Word::Id, Word::Fide] | [Word::Fide, Word::Id, Word::Id] => {
                Some((Column::FideId, 0))
            }
            [Word::Fide, Word::Of(column, rank)] | [Word::Of(column, rank), Word::Fide] => {
                Some((column, rank))
            }
            [Word::Fide, Word::Kind(rank)] | [Word::Kind(rank), Word::Fide] => Some((Column::Rating, rank)),
            _ => None,
        }
    }
}

/// Whether a line of a plain list of names is a heading, perhaps of their ratings too.
pub fn is_heading(line: &str) -> bool {
    let is_known = |word: String| MEANINGS.contains_key(&word);
    let is_of_names =
        |word: String| matches!(MEANINGS.get(&word), Some(Word::Of(Column::Name | Column::Last, _)));
    words(line).all(is_known) && words(line).any(is_of_names)
}

pub fn is_title(line: &str) -> bool {
    let lists = |known: &str, word: &str| match (known.strip_prefix('*'), known.strip_suffix('*')) {
        (Some(end), _) => word.ends_with(end),
        (_, Some(stem)) => word.starts_with(stem),
        _ => known == word,
    };
    let is_hint = |word: &String| {
        has(HINTS_OF_TITLE, word) || word.parse().is_ok_and(|year: u32| (2020..2040).contains(&year))
    };
    words(line).any(|word| TITLE_WORDS.split_whitespace().any(|known| lists(known, &word)))
        || words(line).filter(is_hint).nth(1).is_some()
}

/// Whether it stands among the names and is none: a group's label, a spreadsheet's total or a bye.
pub fn is_label(text: &str) -> bool {
    let words: Vec<_> = words(text).filter(|word| word.parse::<u32>().is_err()).take(3).collect();
    let is_about_ratings = |word: &String| matches!(MEANINGS.get(word), Some(Word::Of(Column::Rating, _)));
    text.ends_with(':')
        || match &words[..] {
            [word] => has(TOTALS, word) || has(GROUPS, word),
            [word, other] => {
                has(TOTALS, word) && is_about_ratings(other) || has(GROUPS, word) && other.len() == 1
            }
            _ => false,
        }
}

fn has(words: &str, wanted: &str) -> bool {
    words.split_whitespace().any(|word| word == wanted)
}
