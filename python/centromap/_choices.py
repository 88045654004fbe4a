"""The names that options take, for type checkers and editors. Rust checks them."""

from typing import Literal, TypeAlias

Distance: TypeAlias = Literal["euclidean", "manhattan", "chebyshev", "cosine"]
Effort: TypeAlias = Literal["fast", "balanced", "thorough", "plain"]
