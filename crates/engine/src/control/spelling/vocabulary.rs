//! The words of an announcement, in lower case. A star stands for any ending.

use core::time::Duration;

use super::tokens::{Method, Token};
use crate::span::{HOUR, MINUTE, SECOND};

const UNITS: [(Duration, &str); 3] = [
    (
        HOUR,
        "h hr hrs hour* heure* std stunde* hora* ora ore uur uren godz* hod hodin* timm* time timer tunti* óra \
            ura ure uri sat sata saat ч час* год годин* ώρ*",
    ),
    (MINUTE, "' m mn min mins minut* minuut* minuu* minút* perc dk dakika м мин минут* хв хвилин* λεπτ*"),
    (
        SECOND,
        "\" s sec secs sek seg sg second* secund* sekund* sekunt* sekúnd* segund* segon* mp másodperc sn \
              saniye с сек секунд* δευτ*",
    ),
];

const WORDS: [(Token, &str); 15] = [
    (
        Token::Moves,
        "move moves mv mvs zug züge zügen zuege coup coups jugada* movimiento* mov lance* jogada* mossa \
                    mosse zet zetten ruch* posunię* tah tahy tahů ťah* potez* drag trekk træk siirto* lépés* mutar* \
                    mutăr* hamle* ход* хід κίνησ* κινήσ*",
    ),
    (
        Token::Per,
        "/ per for in each every pro für fuer je par pour en por para cada voor elke na za för på на за ανά για",
    ),
    (Token::Plus, "+ | & más mais più plus with and mit und avec et con y e com met z с и με και"),
    (
        Token::Then,
        ", ; then followed dann danach anschließend puis ensuite luego después poi depois daarna \
                   potem затем потом",
    ),
    (
        Token::Rest,
        "rest quickplay remainder remaining end all ko reste fin resto finish* finalizar terminar finire \
                   resztę конца",
    ),
    (Token::SuddenDeath, "sd"),
    (Token::Game, "g game"),
    (
        Token::Method(Method::Fischer),
        "inc incr increment* incrément* inkrement* addition additional added bonus extra \
                                      fischer zuschlag zeitzuschlag zeitgutschrift gutschrift ajout* abbuono \
                                      toevoeging dodat* добавлен* добавк*",
    ),
    (Token::Method(Method::Delay), "d delay verzögerung délai retardo demora ritardo задержк*"),
    (Token::Method(Method::Bronstein), "bronstein"),
    (
        Token::From,
        "from starting beginning ab dès depuis partir desde dal dalla vanaf od från fra начиная от από",
    ),
    (Token::After, "after nach après dopo после"),
    (Token::First, "first one erste* premier* première* primer* primeir* prim* eerste pierwsz* перв*"),
    (Token::Versus, "vs"),
    (
        Token::Filler,
        "the a an of by to on at is next following player players time control blitz rapid standard \
                     classical toda tutta toute bullet der die das den dem des partie spieler nächsten weitere* le la les du de à au \
                     joueur suivant* el los las del partida jugador il i della partita giocatore o os do da het \
                     van partij partii до партии игру партию",
    ),
];

fn lists(words: &str, word: &str) -> bool {
    words
        .split_whitespace()
        .any(|known| known.strip_suffix('*').map_or(known == word, |stem| word.starts_with(stem)))
}

/// Only a word after a number can be a unit: `с` is both "seconds" and "with".
pub fn unit(word: &str) -> Option<Duration> {
    UNITS.iter().find(|(_, words)| lists(words, word)).map(|&(unit, _)| unit)
}

pub fn meaning(word: &str) -> Option<Token> {
    WORDS.iter().find(|(_, words)| lists(words, word)).map(|&(token, _)| token)
}
