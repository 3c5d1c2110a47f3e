//! The words of an announcement, in lower case. A star stands for any ending.

use core::time::Duration;

use super::tokens::{Method, Token};
use crate::span::{HOUR, MINUTE, SECOND};

const UNITS: [(Duration, &str); 3] = [
    (
        HOUR,
        "h hr hrs hour* heure* std stunde* hora* ora ore oră uur uren godz* hod hodin* timm* time timer tunti* óra \
         ura ure uri uro sat sata sati saat ч час* год годин* ώρ* ωρ*",
    ),
    (
        MINUTE,
        "' m mn min mins minut* minuut* minuu* minút* perc dk dak dakika м мин минут* хв хвилин* λεπτ* λ",
    ),
    (
        SECOND,
        "\" s sec secs sek seks seg segs sg second* secund* sekund* sekunt* sekunn* sekúnd* segund* segon* mp \
         másodperc* sn saniye с сек секунд* δευτ* δλ",
    ),
];

/// The first list that has a word gives its meaning.
const WORDS: [(Token, &str); 16] = [
    (
        Token::Moves,
        "move moves mv mvs zug züge zügen zuege zuegen coup coups jugada* movimiento* movida* mov lance* jogada* \
         mossa mosse zet zetten ruch* posunię* tah tahy tahů tahu ťah* potez* drag draget trekk træk siirto* \
         siirro* lépés* mutar* mutăr* hamle* ход* хід κίνησ* κινήσ* κινησ*",
    ),
    (
        Token::Per,
        "/ per for in each every pro für fuer je jede* par pour en chaque por para cada ogni voor elke iedere na za po \
         på pe för varje hver pr pentru fiecare każd* každ* vsak* svak* minden на за кажд* кожн* кожен всеки всяка ανά \
         ανα για κάθε καθε",
    ),
    (
        Token::Plus,
        "+ | & más mas mais più plus with and mit und zuzüglich zzgl avec et con y e com met z oraz og och med cu și \
         şi ja és plusz ve artı с со със и і та з плюс με και συν",
    ),
    (
        Token::Then,
        ", ; then followed thereafter dann danach anschließend anschliessend gefolgt puis ensuite suivi* luego después \
         seguido* poi seguit* depois daarna gevolgd potem następnie poté potom nato zatim sedan därefter deretter \
         derefter apoi sitten majd затем потом далее потім έπειτα ακολούθως",
    ),
    (
        Token::Rest,
        "rest quickplay qp qpf remainder remaining end all ko reste resten restant* restliche* verbleibende* alle \
         fin resto finish* finalizar terminar acabar finire termine terminare uitvluggeren einde resztę końca \
         dokończenie zbytek zvyšok dohrání konce konca kraja preostan* ostatak restul конца окончания края кінця \
         остал* оставш* υπόλοιπ* τέλος",
    ),
    (Token::SuddenDeath, "sd"),
    (Token::Game, "g game"),
    (
        Token::Method(Method::Fischer),
        "inc incr increment* incrément* inkrement* addition additional added add adding bonus* bonif* extra fischer* \
         fisher zuschlag zeitzuschlag zeitgutschrift gutschrift zugabe zeitzugabe aufschlag zusätzlich* ajout* \
         supplémentaire* adiciona* añadid* acréscimo abbuono recupero aggiunt* toevoeging bijtelling dodat* dodaw* \
         doplat* přídav* prídav* pribit* tillägg tillegg tillæg lisäaika* lisäys* adaos növekmény ekleme* добав* \
         прибав* додаванн* инкремент* фишер* προσαύξησ* προσαυξησ* προσθήκη πρόσθετ* προστιθέμεν* επιπλέον",
    ),
    (
        Token::Method(Method::Delay),
        "d delay verzögerung délai retardo demora ritardo vertraging opóźnieni* zpoždění zamik* задержк* затримк* \
         закъснение καθυστέρηση*",
    ),
    (Token::Method(Method::Bronstein), "bronstein бронштейн*"),
    (
        Token::No,
        "no without ohne kein* sans sin sem senza zonder geen bez brez utan uten uden ilman fără без χωρίς",
    ),
    (
        Token::From,
        "from starting beginning commencing ab beginnend dès depuis partir desde dal dalla partire vanaf od począwszy \
         počínaje från fra начиная считано починаючи от від από",
    ),
    (Token::After, "after nach après dopo tras após efter etter после след після μετά"),
    (
        Token::First,
        "first one erste* premier* première* primer* primeir* prim* eerste pierwsz* prv* första første перв* перш* \
         първ* πρώτ*",
    ),
    (Token::Versus, "vs"),
    (
        Token::Filler,
        "the a an of by to on at is are be will has have gets next following further player players side sides \
         person both whole entire complete total time times control rate play thinking allotted clock games blitz \
         rapid rapidplay standard classical classic bullet fide chess \
         der die das den dem des von partie spieler spielerin nächsten weitere* gesamte* ganze* bedenkzeit modus \
         le la les du de à au joueur joueurs suivant* toute cadence temps \
         el los las del al partida partidas jugador jugadores toda ritmo juego tiempo siguientes \
         il i di della partita giocatore tutta l tempo testa riflessione cadenza intera \
         o os as do da jogador jogadores \
         het van partij speler persoon pppp hele speeltempo bedenktijd \
         partii partię partia zawodnika gracza całą gry \
         hráče hráča celou celú hru hry \
         igralca igralec igrač* partijo partiju partije celo celotno cijelu celu igre igro igralni čas \
         spelare spiller parti partiet hela betänketid betenkningstid betænkningstid \
         jucător partidă pelaaja pelaajalle játékos játékosonként játékidő \
         до партии партию партия партията сделанный игру игры игрока игроку игроков участник* всю контроль контрола времени \
         гравця гравцю партію партії играч състезател* цялата \
         ο η το τον την τη της τις τα των στην στον παίκτ* παίχτ* παικτ* παρτίδ* όλη ολόκληρη χρόνο* σκέψης",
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
