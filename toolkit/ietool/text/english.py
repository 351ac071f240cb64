"""The closed word classes of English that the cheap stages lean on."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the")

PREPOSITIONS = _words(
    """about above across after against along amid among around as at before behind below between
    by despite during for from in inside into near of off on onto out outside over per since than
    through to toward towards under until up upon via with within without"""
)

CLAUSE_WORDS = _words(
    """i he she it we they you him her them me his its our their my your this that these those
    who whom whose which what when where why how there here but nor if because while although though
    so then however also is are was were be been being has have had do does did would could should
    shall might must said says"""
)
"""Words that a name or a short phrase does not reach across."""

FUNCTION_WORDS = ARTICLES | PREPOSITIONS | CLAUSE_WORDS | _words("and or 's")

NAME_JOINERS = _words("of de del la las los le du da do dos di van von der den al el bin y and the")

ABBREVIATIONS = _words(
    """mr mrs ms dr prof rev fr sr jr st ste mt ft gen col lt sgt capt cpl maj adm cmdr det ofc gov
    sen rep pres supt dept univ inc corp co cos ltd bros no vs approx rs ave blvd rd hwy ln apt
    jan feb mar apr jun jul aug sep sept oct nov dec
    ala ariz ark calif colo conn del fla ga ill ind kan ky la md mass mich minn miss mo mont neb
    nev okla ore pa tenn tex va vt wash wis wyo"""
)
"""A full stop after one of these seldom ends a sentence."""

ALSO_WORDS = _words("no ill mass miss wash ore ark mar rep")
"""In lower case, these abbreviations are ordinary words."""

CURRENCY_SIGNS = frozenset("$€£¥₹₱₩")

SCALES = {
    **{"dozen": 12.0, "hundred": 100.0, "thousand": 1e3},
    **{"lakh": 1e5, "lakhs": 1e5, "crore": 1e7, "crores": 1e7},
    **dict.fromkeys(("million", "mln", "mn"), 1e6),
    **dict.fromkeys(("billion", "bln", "bn"), 1e9),
    **dict.fromkeys(("trillion", "trn"), 1e12),
}
SHORT_SCALES = {
    **{"k": 1e3, "m": 1e6, "mm": 1e6, "mil": 1e6},
    **{"b": 1e9, "bil": 1e9, "t": 1e12, "tn": 1e12},
}
"""Some of these are units too."""

TITLES = _words(
    """mr mrs ms miss dr prof professor sir dame rev reverend pastor rabbi imam archbishop
    president premier chancellor minister secretary ambassador senator sen rep representative
    congressman congresswoman governor gov mayor councillor councilman councilwoman alderman mp
    judge magistrate attorney prosecutor coroner commissioner superintendent supt inspector chief
    sheriff deputy detective det officer ofc trooper constable agent
    gen colonel col lieutenant lt sergeant sgt captain capt corporal cpl maj admiral adm commander
    chairman chairwoman ceo director executive leader spokesman spokeswoman spokesperson coach"""
)
"""Before a name, these are no part of it. `Major`, `Justice` and `Pope` may be."""
NAME_SUFFIXES = _words("jr sr ii iii iv")

# Spelled out, because the names in `calendar` follow the locale.
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
MONTHS = {
    "sept": 9,
    **{name[:cut]: n for n, name in enumerate(_MONTHS.split(), 1) for cut in (3, None)},
}
WEEKDAYS = {name: n for n, name in enumerate(_WEEKDAYS.split())}
TIME_ZONES = _words("utc gmt z hours hrs bst cet ist jst hkt est edt cst cdt pst pdt")
"""Before one of these, 1800 is a time of day."""
