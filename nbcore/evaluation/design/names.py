"""The words that name times and weights."""

from nbcore.tables.labels import vocabulary

BIRTH = vocabulary(
    "birth birthday born dob nacimiento naixement nascimento naissance geburt рождения"
)
# Dates that describe a row's subject, or come after its outcome. They do not say when it happened.
ATTRIBUTE_DATES = vocabulary(
    "birth cancel closed due end enrol enrolled expiry expiration first hire hired join joined "
    "joining last latest member next opened registered registration renewal sign signed signup "
    "since start started termination alta baixa baja ingreso registro ultima ultimo vencimiento "
    "derniere inscription eintritt letzte seit последней регистрации"
)
YEARS = vocabulary("year yr ano any annee jahr год")
PERIODS = YEARS | vocabulary(
    "date day month period quarter time week dia fecha mes periodo semana jour mois semaine "
    "monat tag woche день месяц неделя"
)
FREQUENCIES = vocabulary(
    "cases count counts freq frequency n total weight casos frecuencia recuento effectif anzahl "
    "haufigkeit количество частота"
)
SAMPLING_WEIGHTS = frozenset(
    f"{kind} weight" for kind in ("case", "row", "sample", "sampling", "survey")
)
