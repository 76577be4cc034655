"""The base of transformers that learn nothing."""

from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin


class Stateless(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    def fit(self, items: Any, labels: Any = None) -> Self:
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True
