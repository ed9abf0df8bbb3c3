"""What a column's name suggests. Values decide where they can; a name settles the rest."""

import unicodedata

from nbcore.tables.labels import name_words

Words = frozenset[str]


def words_of(name: str) -> list[str]:
    """Return a name's words in lower case, without accents.

    >>> words_of("Código_Máquina")
    ['codigo', 'maquina']
    """
    letters = unicodedata.normalize("NFKD", name)
    return name_words("".join(letter for letter in letters if not unicodedata.combining(letter)))


def _words(text: str) -> Words:
    return frozenset(words_of(text))


def mentions(name: str, stems: Words) -> bool:
    """Whether the name holds one of these words. A long one may open a compound: Geburtsdatum."""
    return any(
        word == stem or (len(stem) >= 5 and word.startswith(stem))
        for word in words_of(name)
        for stem in stems
    )


def is_only(name: str, nouns: Words) -> bool:
    """Whether the name is one of these nouns and no more: "Speaker No", but not "User type"."""
    rest = set(words_of(name)) - _FILLERS
    return bool(rest) and rest <= nouns


_FILLERS = _words(
    "id no nr num number name code key ref of de del du numero nombre nom codigo codi nummer "
    "номер код имя"
)
INDIVIDUALS = _words(
    "account animal athlete borrower buyer client cust customer device donor driver employee "
    "engine family household individual machine member participant patient person player pupil "
    "respondent sensor speaker student subject subscriber user vehicle volunteer "
    "alumno alumne cliente empleado maquina paciente pacient persona socio sujeto usuario usuari "
    "employe personne sujet utilisateur kunde kunden kundennummer maschine mitarbeiter proband "
    "клиент клиента пациент пациента пользователь пользователя сотрудник сотрудника"
)
# Things that the next rows will share with these, so that what was learned about them still holds.
LASTING = _words(
    "area branch brand campaign category channel city class country county department district "
    "job make maker manufacturer species variety "
    "market model neighbourhood neighborhood occupation office outlet plan postal postcode product "
    "province region segment shop state status store tariff tier town type zip zipcode zone "
    "barri barrio botiga categoria ciudad ciutat cp municipio pais producto provincia sucursal "
    "tarifa tienda tipo zona magasin produit ville filiale land ort plz produkt stadt tarif "
    "город индекс магазин район регион тариф"
)
BIRTH = _words("birth birthday born dob nacimiento naixement nascimento naissance geburt рождения")
# Dates that describe a row's subject, or come after its outcome. They do not say when it happened.
ATTRIBUTE_DATES = _words(
    "birth cancel closed due end enrol enrolled expiry expiration first hire hired join joined "
    "joining last latest member next opened registered registration renewal sign signed signup "
    "since start started termination alta baixa baja ingreso registro ultima ultimo vencimiento "
    "derniere inscription eintritt letzte seit последней регистрации"
)
YEARS = _words("year yr ano any annee jahr год")
PERIODS = YEARS | _words(
    "date day month period quarter time week dia fecha mes periodo semana jour mois semaine "
    "monat tag woche день месяц неделя"
)
FREQUENCIES = _words(
    "cases count counts freq frequency n total weight casos frecuencia recuento effectif anzahl "
    "haufigkeit количество частота"
)
SAMPLING_WEIGHTS = frozenset(
    f"{kind} weight" for kind in ("case", "row", "sample", "sampling", "survey")
)
