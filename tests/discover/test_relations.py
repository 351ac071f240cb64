"""A relation is learned from a table on the same pipeline, but its subjects must be listed."""

import pytest

from ietool import api
from ietool.errors import InputError

PEOPLE = "Abara Brandt Castillo Dufour Eriksen Farrell Gallo Haddad Ivanov Jansen Kaplan Lindo"
TOWNS = "Lisbon Oslo Madrid Vienna Dublin Prague Athens Warsaw Zagreb Naples Munich Geneva".split()


def test_the_object_is_the_place_that_stands_in_the_relation(corpus, tmp_path, resources):
    rows, records = ["person,split,grave"], []
    for at, name in enumerate(PEOPLE.split()):
        born, died = TOWNS[at - 5], TOWNS[at]
        facts = [f"Ann {name} was born in {born}.", f"Ann {name} was buried in {died}."]
        records.append({"id": name, "text": " ".join(facts[:: 1 if at % 2 else -1])})
        rows.append(f"Ann {name},train,{died}" if at < 10 else f"Ann {name},test,")
    (tmp_path / "people.csv").write_text("\n".join(rows), encoding="utf-8")
    spec = tmp_path / "graves.ie"
    spec.write_text('events "people.csv"\nrelation lies_in(person: PERSON, grave: place)', "utf-8")
    options = {"corpus": corpus(records), "out": tmp_path / "out", "resources": resources}
    results = api.run(spec, **options)
    found = {e.keys["person"]: e.slots["grave"][0].value.split(",")[0] for e in results}
    assert found == {"Ann Kaplan": "Munich", "Ann Lindo": "Geneva"}
    with pytest.raises(InputError, match="subjects of a relation"):
        api.extract(results.model_folder, **options)
