"""The base of transformers that learn nothing."""

from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin


class Stateless(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A transformer that is ready without fitting. Subclasses add `transform`."""

    def fit(self, items: Any, labels: Any = None) -> Self:
        """Do nothing; a pipeline calls it all the same."""
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True
