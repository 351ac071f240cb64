"""The one kind of error that users see: a fault in their spec, data or set-up."""


class InputError(Exception):
    """Says what is wrong, where (`file`, or `file:line`) and what to do about it."""

    def __init__(self, problem: str, place: object = "", remedy: str = "") -> None:
        # All three are in `args`, so that the error survives the trip back from a worker.
        super().__init__(problem, str(place), remedy)
        self.problem, self.place, self.remedy = problem, str(place), remedy

    def __str__(self) -> str:
        head = f"{self.place}: {self.problem}" if self.place else self.problem
        return f"{head}\n  help: {self.remedy}" if self.remedy else head
