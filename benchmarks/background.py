"""Trains the topics of general news that ietool ships.

python benchmarks/background.py DATA
"""

import argparse
from importlib.resources import files
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from ietool.discover.sketch import OPENING, term_sets, tokenise
from ietool.features.terms import stem_terms
from sets import general_news

TOPICS = 400
RAREST = 8
"""A stem must open this many articles to be kept."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wikinews_crashes/")
    tokens = tokenise(general_news(parser.parse_args().data), OPENING)
    openings = term_sets(tokens, stem_terms(tokens))
    terms = np.flatnonzero(openings.sum(axis=0) >= RAREST)
    openings = openings[:, terms]

    points = TruncatedSVD(120, random_state=0).fit_transform(
        TfidfTransformer().fit_transform(openings)
    )
    topic = KMeans(TOPICS, max_iter=20, random_state=0).fit_predict(normalize(points))
    members = csr_array((np.ones(len(topic)), (topic, np.arange(len(topic)))))
    counts = (members @ openings).sorted_indices()
    np.savez_compressed(
        str(files("ietool.features") / "background.npz"),
        terms=terms.astype(np.int32),
        sizes=np.bincount(topic).astype(np.int32),
        edges=counts.indptr.astype(np.int32),
        columns=counts.indices.astype(np.uint16),
        counts=counts.data.astype(np.uint16),
    )


if __name__ == "__main__":
    main()
