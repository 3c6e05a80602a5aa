"""The options of the `offers` commands, and the objects that they ask for."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from basket_sql.cli.common import source_options
from basket_sql.cli.declared import stack
from basket_sql.options.sources import Options

if TYPE_CHECKING:
    from basket_sql.offers import Offers
    from basket_sql.offers.model import OfferModel

_TABLES = ("portfolio", "profile", "transcript")
_LOG_OPTIONS = {
    *("columns", "events", "time_unit", "start", "end"),
    *("complete_only", "unknown_age", "refunds"),
    *vars(Options()),
}
_TRAINING_OPTIONS = {"model", "features", "test_from", "recall", "pca", "search", "horizon"}
MODELS = click.Choice(["gradient_boosting", "random_forest", "adaboost", "decision_tree", "knn"])


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _numbers(text: str) -> list[float]:
    try:
        return [float(number) for number in text.split(",")]
    except ValueError:
        raise ValueError(f"{text!r} is not a list of numbers, such as 5,10,20.") from None


def _time(text: str) -> float | str:
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        return text


def _features(text: str) -> str | list[str]:
    return text if text in ("all", "profile") else _names(text)


def _lists(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
    """KEY=VALUE pairs, as each key's values."""
    lists: dict[str, list[str]] = {}
    for pair in given:
        key, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not like {_option.metavar}.")
        lists.setdefault(key.strip(), []).append(value.strip())
    return lists or None


def _columns(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    lists = _lists(context, option, given) or {}
    return {role: names[-1] or None for role, names in lists.items()} or None


def _flag(name: str, text: str) -> Any:
    return click.option(name, is_flag=True, default=None, help=text)


def _pairs(flag: str, name: str, metavar: str, text: str, callback: Any = _lists) -> Any:
    return click.option(flag, name, multiple=True, callback=callback, metavar=metavar, help=text)


# The sources are one folder that holds the three files, or the three in order.
offer_options = stack(
    click.argument("sources", nargs=-1, metavar="(FOLDER | PORTFOLIO PROFILE TRANSCRIPT)"),
    _pairs("--column", "columns", "ROLE=NAME", "As in amount=total. Repeat for more.", _columns),
    _pairs("--event", "events", "KIND=NAME", "As in received=sent. Repeat for more."),
    click.option(
        "--time-unit",
        type=click.Choice(["hours", "days", "minutes", "seconds", "timestamp"]),
        help="What the log's time holds.  [default: hours or timestamp]",
    ),
    click.option("--start", type=_time, metavar="TIME", help="A time on the period's first day."),
    click.option("--end", type=_time, metavar="TIME", help="A time on the period's last day."),
    _flag("--complete-only", "Leave out consumers with incomplete profiles."),
    click.option("--unknown-age", type=float, help="The age that means none.  [default: 118]"),
    click.option("--refunds", type=click.Choice(["net", "ignore"]), help="[default: net]"),
    source_options,
)

window = click.option(
    "--window",
    type=click.Choice(["view", "valid"]),
    help="A window lasts the coupon's duration, or ends at its expiry.  [default: view]",
)
wide = stack(
    _flag("--wide", "Give each coupon columns of its own."),
    click.option("--coupons", type=_names, metavar="IDS", help="With --wide, only these."),
)
bands = click.option("--bands", type=_numbers, metavar="EDGES", help="[default: 5,10,15,20]")
profile_bands = stack(
    click.option("--age-bands", type=_numbers, metavar="EDGES", help="As in 30,50,70."),
    click.option("--income-bands", type=_numbers, metavar="EDGES", help="As in 50000,80000."),
)
categories = _pairs(
    "--category", "categories", "NAME=VALUE", "A one-hot value, as in gender=F. Repeat for more."
)
rank_by = click.option(
    "--rank-by",
    type=click.Choice(["expected_spend", "auc_weighted", "uplift"]),
    help="[default: expected_spend]",
)
testing = stack(
    click.option(
        "--test-from", type=_time, metavar="TIME", help="Test from here.  [default: last third]"
    ),
    click.option("--recall", type=float, help="The share of uses to catch.  [default: 0.9]"),
    click.option("--pca", type=float, help="Keep so many components, or this share of variance."),
    _flag("--search", "Tune the model's settings on the training period."),
)
training = stack(
    click.option("--model", type=MODELS, help="[default: gradient_boosting]"),
    click.option(
        "--features",
        type=_features,
        metavar="NAMES",
        help="all, profile, or columns of the training set.  [default: all]",
    ),
    testing,
    click.option("--horizon", type=float, help="Days of spend that uplift counts.  [default: 7]"),
)
model_options = stack(
    click.option("--load", metavar="FILE", help="Use a saved model, instead of training one."),
    training,
)


def _take(options: dict[str, Any], names: set[str]) -> dict[str, Any]:
    return {name: options.pop(name) for name in names & options.keys()}


def open_offers(options: dict[str, Any]) -> "Offers":
    """The analysis that `offer_options` ask for. They are taken out of `options`."""
    from basket_sql.offers import Offers

    sources = options.pop("sources", ())
    if len(sources) == 1 and Path(sources[0]).is_dir():
        sources = [_file_in(Path(sources[0]), table) for table in _TABLES]
    if len(sources) != len(_TABLES):
        raise click.UsageError("Name the portfolio, profile and transcript, or a folder of them.")
    return Offers(*sources, **_take(options, _LOG_OPTIONS))


def _file_in(folder: Path, table: str) -> Path:
    files = sorted(folder.glob(f"{table}.*"))
    if len(files) != 1:
        raise click.UsageError(
            f"{str(folder)!r} holds {len(files)} files named {table}.*. Name the three files."
        )
    return files[0]


def open_model(offers: "Offers", options: dict[str, Any]) -> "OfferModel":
    """The model that `model_options` ask for. They are taken out of `options`."""
    recipe = _take(options, _TRAINING_OPTIONS)
    if "load" not in options:
        return offers.train(**recipe)
    if recipe:
        flag = min(recipe).replace("_", "-")
        raise click.UsageError(f"--{flag} is for training. Leave it out, or leave out --load.")
    return offers.load_model(options.pop("load"))
