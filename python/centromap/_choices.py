"""The names that options take, for type checkers and editors. Rust checks them."""

from typing import Literal, TypeAlias

Distance: TypeAlias = Literal["euclidean", "manhattan", "chebyshev", "cosine"]
Effort: TypeAlias = Literal["fast", "balanced", "thorough", "plain"]
Scale: TypeAlias = Literal["minmax", "zscore", "decimal", "max", "robust", "none"]
Score: TypeAlias = Literal["correlation", "gain-ratio", "info-gain", "relief"]
Method: TypeAlias = Literal[
    "distances", "neighbours", "dbm2", "ks", "kp", "b2fm", "kq", "wmc", "wmg", "wmi", "wmr"
]
