"""What a column's name suggests. Values decide where they can; a name settles the rest."""

import re

from nbcore.tables.labels import name_words, vocabulary

_ID_WORDS = vocabulary("id uuid guid key ref rowid identificador identifiant ид dni nif инн")
SERIALS = vocabulary("index idx row unnamed code phone account invoice serial reference mrn")
NUMBERINGS = vocabulary("no nr nro num number numero numer nº n")
PEOPLE = vocabulary(
    "client cliente customer employee kunde kunden member paciente participant patient student "
    "user usuario клиент"
)
INDIVIDUALS = PEOPLE | vocabulary(
    "account animal athlete borrower buyer cust device donor driver engine family household "
    "individual machine person player pupil respondent sensor speaker subject subscriber vehicle "
    "volunteer alumno alumne empleado maquina pacient persona socio sujeto usuari employe "
    "personne sujet utilisateur kundennummer maschine mitarbeiter proband "
    "клиента пациент пациента пользователь пользователя сотрудник сотрудника"
)
# Things that the next rows will share with these, so that what was learned about them still holds.
LASTING = vocabulary(
    "area branch brand campaign category channel city class country county department district "
    "job make maker manufacturer species variety "
    "market model neighbourhood neighborhood occupation office outlet plan postal postcode product "
    "province region segment shop state status store tariff tier town type zip zipcode zone "
    "barri barrio botiga categoria ciudad ciutat cp municipio pais producto provincia sucursal "
    "tarifa tienda tipo zona magasin produit ville filiale land ort plz produkt stadt tarif "
    "город индекс магазин район регион тариф"
)
NUMBERED_THINGS = PEOPLE | vocabulary(
    "account branch case cust department dept emp invoice item order policy product respondent "
    "shop store ticket artikel auftrags commande expedient expediente factura pedido"
)
# "Code" is much the same word from Lisbon to Helsinki, and may end a compound such as Ländercode.
_CODE = re.compile(r"[ck]od(?:e|i|igo|ice|u)?|\w+(?:code|koodi|schlussel|leitzahl)|код|κωδικοσ")
_CODE_WORDS = vocabulary("zip postal plz sku cp cep индекс")
MEASURES = vocabulary(
    "age amount balance cost count days duration eur euros height income of price quantity size "
    "revenue salary sales savings score spend total turnover usd value weight year years per "
    "lines length coverage complexity quality churn edad edat alter возраст"
)
_COUNTS_THINGS = re.compile(r"\bper\b|\b(?:count|lines|no|num|number) of\b")
TEXTS = vocabulary(
    "body comment comments description feedback headline message messages phrase review reviews "
    "sentence sms subject text texto tweet"
)
_FILLERS = vocabulary(
    "id no nr num number name code key ref of de del du numero nombre nom codigo codi nummer "
    "номер код имя"
)
PERSONAL_NAMES = vocabulary("name surname firstname lastname fullname nombre nom имя фио email")


def mentions(name: str, stems: frozenset[str]) -> bool:
    """Whether the name holds one of these words. A long one may open a compound: Geburtsdatum."""
    return any(
        word == stem or (len(stem) >= 5 and word.startswith(stem))
        for word in name_words(name)
        for stem in stems
    )


def is_only(name: str, nouns: frozenset[str]) -> bool:
    """Whether the name is one of these nouns and no more: "Speaker No", but not "User type"."""
    rest = set(name_words(name)) - _FILLERS
    return bool(rest) and rest <= nouns


def is_named_as_id(name: object) -> bool:
    """Whether a name such as customerID or "Nº de cliente" says that it tells things apart."""
    words = words_of(name)
    if not words or _COUNTS_THINGS.search(" ".join(words)):
        return False
    is_numbered = len(words) > 1 and (
        (words[-1] in NUMBERINGS - {"n"} and words[-2] in NUMBERED_THINGS)
        or (words[0] in NUMBERINGS and words[-1] in NUMBERED_THINGS)
    )
    return is_numbered or words[-1] in _ID_WORDS or words[0] in ("id", "ид", "номер")


def is_named_as_code(name: object) -> bool:
    """Whether a name such as order_id or Codi_barri says that the digits are not amounts."""
    words = words_of(name)
    if not words or _COUNTS_THINGS.search(" ".join(words)):
        return False
    # English puts the word last; most other languages put it first.
    ends = {words[-1], *(words[:1] if MEASURES.isdisjoint(words) else ())}
    is_code = any(map(_CODE.fullmatch, ends)) or words[-1] in _CODE_WORDS
    return (
        is_code or is_named_as_id(name) or bool(re.search("编码|代码|编号|コード|코드", words[-1]))
    )


def is_named_as_serial(name: str) -> bool:
    """Whether a first column with this name may well number the rows."""
    is_numbered = not (SERIALS | NUMBERINGS | NUMBERED_THINGS).isdisjoint(words_of(name))
    return len(name) < 3 or is_numbered or is_named_as_code(name)


def is_named_as_lasting(name: object) -> bool:
    """Whether a name such as "Store ID" is that of a thing which later rows will share."""
    words = words_of(name)
    return mentions(" ".join(words), LASTING) and INDIVIDUALS.isdisjoint(words)


def words_of(name: object) -> list[str]:
    """Split a name into words, parting CUSTID, "Order #" and Kundennummer as well."""
    words = name_words(re.sub(r"(?i)(#|nummer)\s*$", " no", str(name)))
    if words and words[-1].endswith(("id", "nr")) and words[-1][:-2] in NUMBERED_THINGS:
        return [*words[:-1], words[-1][:-2], words[-1][-2:]]
    return words
