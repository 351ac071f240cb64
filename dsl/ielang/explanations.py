"""The explanation of each diagnostic code, with a failing and a fixed example."""

import tomllib
from dataclasses import dataclass, field
from importlib.resources import files


@dataclass(frozen=True)
class Explanation:
    code: str
    title: str
    text: str
    failing: str
    fixed: str
    beside: dict[str, str] = field(default_factory=dict)
    """The files that the examples need beside them, by name."""

    def markdown(self) -> str:
        parts = [f"## {self.code}: {self.title}", self.text.strip()]
        for name, content in self.beside.items():
            parts += [f"With `{name}`:", f"```text\n{content}```"]
        parts += [
            "Failing:",
            f"```text\n{self.failing}\n```",
            "Fixed:",
            f"```ie\n{self.fixed}\n```",
        ]
        return "\n\n".join(parts) + "\n"


def explanations() -> dict[str, Explanation]:
    entries = tomllib.loads(files("ielang").joinpath("explanations.toml").read_text("utf-8"))
    return {code: Explanation(code, **entry) for code, entry in entries.items()}


def manual() -> str:
    """The whole of `docs/diagnostics.md`."""
    introduction = (
        "# Diagnostics\n\n"
        "Codes that begin with E are errors, and those that begin with W are warnings.\n"
        "`ietool explain CODE` prints one of these entries, and `ietool explain` this page.\n"
    )
    return "\n".join([introduction, *(each.markdown() for each in explanations().values())])
