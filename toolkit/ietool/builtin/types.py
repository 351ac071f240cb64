"""The value types."""

from ielang.catalogue import Descriptor, Parameter

VALUE_TYPES = [
    Descriptor(
        "count",
        "ietool.values.count:Count",
        "A whole number.",
        (Parameter("least", 0, "Smaller numbers are not values of the slot.", minimum=0),),
        ordered=True,
    ),
    Descriptor(
        "number",
        "ietool.values.plain:Plain",
        "A number with no unit, whole or not.",
        (Parameter("within", 0.0, "How far apart two values may be and match.", minimum=0),),
        ordered=True,
    ),
    Descriptor("date", "ietool.values.date:Date", "A day, a month or a year.", ordered=True),
    Descriptor("time", "ietool.values.clock:Time", "A time of day.", ordered=True, reserved=False),
    Descriptor(
        "money",
        "ietool.values.money:Money",
        "An amount with a currency.",
        (Parameter("currency", "USD", "The currency of table cells that name none."),),
        ordered=True,
    ),
    Descriptor(
        "quantity",
        "ietool.values.quantity:Quantity",
        "A measurement, converted to one unit.",
        (
            Parameter("unit", "", "The unit to print, and that of bare cells.", required=True),
            Parameter("within", 0.0, "How far apart two values may be and match.", minimum=0),
        ),
        ordered=True,
    ),
    Descriptor("code", "ietool.values.code:Code", "An identifier with a digit in it."),
    Descriptor(
        "place",
        "ietool.values.place:Place",
        "A place name, checked against a gazetteer.",
        (
            Parameter(
                "level",
                "any",
                "The kind of place. A town in the text gives its region and its country.",
                choices=("any", "town", "region", "country"),
            ),
        ),
    ),
    Descriptor(
        "phrase",
        "ietool.values.phrase:Phrase",
        "Any short run of words.",
        (Parameter("longest", 6, "The most words in a phrase.", minimum=1, maximum=20),),
    ),
    Descriptor("known", "ietool.values.words:Known", "The values of the rows learned from."),
    Descriptor(
        "category",
        "ietool.values.category:Category",
        "One of the table's classes, such as Yes or No, which the text need not name.",
        reserved=False,
    ),
    Descriptor(
        "entity",
        "ietool.values.entity:Entity",
        "A name with an entity label, written as the label alone.",
        (Parameter("label", "", required=True), Parameter("only", False)),
    ),
    Descriptor(
        "words",
        "ietool.values.words:Words",
        "One of a list of words and phrases.",
        (Parameter("words", (), required=True),),
    ),
    Descriptor(
        "pattern",
        "ietool.values.pattern:Pattern",
        "Text that matches a regular expression, written between slashes.",
        (Parameter("regex", "", required=True),),
    ),
    Descriptor(
        "tagged",
        "ietool.values.tagged:Tagged",
        "A name that a trained `entities` component finds.",
        (
            Parameter("folder", "", "The component's folder.", required=True, path=True),
            Parameter("label", "", "The one label to keep, if it has several."),
        ),
    ),
]
