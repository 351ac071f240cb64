"""The `roles` group finds a verb that stands too far away for a window of words."""

NAMES = "Ann Lee, Bob Ray, Carl Moss, Dina Fox, Eli Stone, Fay Hill, Gus Cole, Hal Dunn".split(", ")
SENTENCE = "{}, who ran the council for the last ten years, was {} after the vote."


def report(held, freed, order):
    sentences = [SENTENCE.format(held, "arrested"), SENTENCE.format(freed, "released")]
    return " ".join(sentences[::order])


def test_roles_tell_apart_what_context_cannot(values):
    known = [
        (report(name, NAMES[at - 3], (1, -1)[at % 2]), {"held": name})
        for at, name in enumerate(NAMES)
    ]

    def found(group):
        spec = f"slot held : PERSON\nfeatures form, {group}"
        texts = (report("Mary Shaw", "Tom Reed", order) for order in (1, -1))
        return {values(spec, text, known=known).get("held") for text in texts}

    assert found("roles") == {"Mary Shaw"} != found("context")
