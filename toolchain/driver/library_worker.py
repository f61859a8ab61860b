"""A process that builds a share of a bundled library's members into the cache."""

import sys

from toolchain.driver.libraries import build_share
from toolchain.target.features import Features

if __name__ == "__main__":
    name, share, shares, *words = sys.argv[1:]
    features = Features()
    for word in words:
        features = features.with_word(word)
    build_share(name, features, int(share), int(shares))
