import pytest


@pytest.fixture(scope="session")
def values(fill):
    """The printed values of each slot that is not blank."""

    def run(*arguments, **options):
        return {
            slot: " | ".join(sorted(f"{a.qualifier or ''} {a.value}".strip() for a in answers))
            for slot, answers in fill(*arguments, **options).slots.items()
            if answers
        }

    return run
