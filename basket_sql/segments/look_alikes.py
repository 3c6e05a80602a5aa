"""Point out labels that look the same, but are counted apart."""

from collections.abc import Iterable

from basket_sql.sql.plan import Plan


def point_out_look_alikes(plan: Plan, column: str, labels: Iterable[str]) -> None:
    """Give at most one notice for case, and one for spaces."""
    first_spellings: dict[str, str] = {}
    examples: dict[str, tuple[str, str]] = {}
    for label in sorted(labels):
        first = first_spellings.setdefault(" ".join(label.lower().split()), label)
        if first.lower() != label.lower():
            examples.setdefault("spaces, and stay apart.", (first, label))
        elif first != label:
            advice = "case, and stay apart. Set fold_case=True to count them as one."
            examples.setdefault(advice, (first, label))
    for difference, (first, second) in examples.items():
        plan.notice(f"In {column!r}, {first!r} and {second!r} differ only in {difference}")
