"""Compare the uplift model with causalml's and scikit-uplift's, on Hillstrom's e-mail experiment.

Usage: python benchmarks/uplift.py DATA [--splits 10] [--output gains.csv]

DATA is the folder of public data, which holds hillstrom.parquet.

Each learner is fitted on a random half of the customers and ranks the other half. Its gain is the
visit rate of the mailed less that of the unmailed, in points, among the 40% that it ranks highest.
No learner is tuned, and each has one thread. The splits share their customers, so the standard
errors show the noise of splitting, and understate that of a new experiment.
"""

import argparse
import logging
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from causalml.inference import meta
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklift.models import ClassTransformation, SoloModel, TwoModels
from threadpoolctl import threadpool_limits

import basket_sql as bs

FEATURES = ["recency", "history", "mens", "womens", "zip_code", "newbie", "channel"]
CONTROL, MAILS = "No E-Mail", ("Womens E-Mail", "Mens E-Mail")
SHARE = 0.4
OURS = "basket_sql"
BASES = {
    "linear": (partial(LogisticRegression, max_iter=1000), LinearRegression),
    "LightGBM": (
        partial(LGBMClassifier, n_jobs=1, verbose=-1, random_state=0),
        partial(LGBMRegressor, n_jobs=1, verbose=-1, random_state=0),
    ),
}

# A learner is fitted on the training half. It returns a function from customers to their
# uplifts, with a column for each e-mail.


def ours(train):
    model = bs.Experiment(
        train, "segment", CONTROL, "visit", id="customer", features=FEATURES, threads=1
    ).train()

    def predict(test):
        uplifts = model.predict(test[["customer", *FEATURES]]).df()
        return uplifts.pivot(index="customer", columns="treatment", values="uplift")

    return predict


def peer(fit, train):
    """One model for each e-mail, against the control group, on standardised features."""
    encoded = partial(pd.get_dummies, drop_first=True, dtype=float)
    numbers = encoded(train[FEATURES])
    mean, spread = numbers.mean(), numbers.std()
    models = {}
    for mail in MAILS:
        rows = train[train.segment.isin([CONTROL, mail])]
        features = ((numbers.loc[rows.index] - mean) / spread).to_numpy()
        models[mail] = fit(features, (rows.segment == mail).to_numpy(int), rows.visit.to_numpy())

    def predict(test):
        features = ((encoded(test[FEATURES]) - mean) / spread).to_numpy()
        uplifts = {mail: np.ravel(model(features)) for mail, model in models.items()}
        return pd.DataFrame(uplifts, test.customer)

    return predict


def with_causalml(letter, classifier, regressor, features, mailed, visited):
    """The X- and R-learners are told the true chance of an e-mail, which is a half."""
    if letter in "ST":
        learner = {"S": meta.BaseSClassifier, "T": meta.BaseTClassifier}[letter](classifier())
        learner.fit(features, treatment=mailed, y=visited)
        return learner.predict
    kind = {"X": meta.BaseXClassifier, "R": partial(meta.BaseRClassifier, random_state=0)}[letter]
    learner = kind(outcome_learner=classifier(), effect_learner=regressor())
    learner.fit(features, treatment=mailed, y=visited, p=np.full(len(features), 0.5))
    return lambda features: learner.predict(features, p=np.full(len(features), 0.5))


def with_sklift(kind, classifier, features, mailed, visited):
    models = [classifier(), classifier()] if kind is TwoModels else [classifier()]
    return kind(*models).fit(features, visited, mailed).predict


def learners():
    yield OURS, ours
    for base, (classifier, regressor) in BASES.items():
        for letter in "STXR":
            fit = partial(with_causalml, letter, classifier, regressor)
            yield f"causalml {letter}, {base}", partial(peer, fit)
        for kind in (SoloModel, TwoModels, ClassTransformation):
            fit = partial(with_sklift, kind, classifier)
            yield f"scikit-uplift {kind.__name__}, {base}", partial(peer, fit)


def gain(test, mail, uplifts=None):
    """Without uplifts, this is the gain of mailing at random. The rows' order breaks ties."""
    rows = test[test.segment.isin([CONTROL, mail])]
    if uplifts is not None:
        order = np.argsort(-uplifts[mail].loc[rows.customer].to_numpy(), kind="stable")
        rows = rows.iloc[order[: round(SHARE * len(rows))]]
    rates = rows.groupby("segment").visit.mean()
    return 100 * (rates[mail] - rates[CONTROL])


def compare(customers, splits):
    """One row per split and learner."""
    rows = []
    for split in range(splits):
        shuffled = customers.sample(frac=1, random_state=split)
        train, test = shuffled.iloc[::2], shuffled.iloc[1::2]
        rows.append({"split": split, "learner": "at random"} | {m: gain(test, m) for m in MAILS})
        for name, learner in learners():
            start = time.perf_counter()
            predict = learner(train)
            seconds = time.perf_counter() - start
            uplifts = predict(test)
            gains = {mail: gain(test, mail, uplifts) for mail in MAILS}
            rows.append({"split": split, "learner": name, "fit seconds": seconds, **gains})
    return pd.DataFrame(rows)


def summary(gains):
    """Mean gains, our lead over each learner with its paired standard error, and median times."""
    columns = {}
    for mail in MAILS:
        by_split = gains.pivot(index="split", columns="learner", values=mail)
        lead = by_split.rsub(by_split[OURS], axis=0)
        columns[mail, "gain"] = by_split.mean()
        columns[mail, "our lead"], columns[mail, "s.e."] = lead.mean(), lead.sem()
    columns["fit", "seconds"] = gains.groupby("learner")["fit seconds"].median()
    return pd.DataFrame(columns).loc[gains.learner.unique()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds hillstrom.parquet")
    parser.add_argument("--splits", type=int, default=10)
    parser.add_argument("--output", type=Path, help="a CSV file, for one row per split and learner")
    arguments = parser.parse_args()
    customers = pd.read_parquet(arguments.data / "hillstrom.parquet").reset_index(names="customer")
    logging.getLogger("basket_sql.notices").setLevel(logging.ERROR)
    with threadpool_limits(1):
        gains = compare(customers, arguments.splits)
    if arguments.output:
        gains.to_csv(arguments.output, index=False)
    print(summary(gains).round(2).to_string())
