"""Input handling for classifiers whose tables may hold categories and missing values.

The lectures' functions get only floats. A category becomes its position among the sorted categories
of its column, a category that training never met becomes −1, and a missing value becomes NaN.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_numeric_dtype
from sklearn.utils import Tags, get_tags

from patrec.arrays import Array, Indices, Matrix
from patrec.estimators.base import Classifier

AS_GIVEN = {"dtype": None, "ensure_all_finite": False}  # options for scikit-learn's check_array


def keep_types(X: Any) -> Any:
    """Stop NumPy from turning the numbers in a mixed table into strings."""
    if isinstance(X, pd.DataFrame):
        return X if all(map(is_numeric_dtype, X.dtypes)) else X.astype(object)
    if isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U":
        return np.array(X, dtype=object)
    return X


def _holds_text(column: Array) -> bool:
    return column.dtype.kind in "OUS" and any(isinstance(v, str | bytes) for v in column)


def _categories_of(column: Array) -> list[Any]:
    """The values that occur, sorted, with numbers before text."""
    try:
        values = pd.unique(column[~pd.isna(column)]).tolist()
        return sorted(values, key=lambda value: (isinstance(value, str), value))
    except TypeError as error:
        raise TypeError(
            f"Each entry of the X argument must be a string or a number ({error})."
        ) from error


def encode(table: Array, categories: list[list[Any] | None]) -> Matrix:
    """The table as floats. `categories` holds None for a continuous feature."""
    if table.dtype.kind in "biuf" and all(known is None for known in categories):
        return table.astype(float, copy=False)
    coded = np.empty(table.shape, order="F")
    for j, (column, known) in enumerate(zip(table.T, categories)):
        if known is None and _holds_text(column):
            raise ValueError(
                f"Feature {j} holds text but is treated as continuous. Give it numbers, with NaN "
                "for a missing value, or list it in categorical_features and fit again."
            )
        numbers = column if known is None else pd.Index(known).get_indexer(column)
        coded[:, j] = np.where(pd.isna(column), np.nan, numbers)
    return coded


class TableClassifier(Classifier):
    """A classifier of tables. Columns of text or of pandas' category type are categorical.

    `categorical_features` overrides that: "all", or a list of column numbers or names.
    """

    categorical_features: Any

    def _training_table(self, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Indices]:
        """Set `classes_` and `categories_`; return the coded samples and their class positions."""
        table, positions = self._training_data(keep_types(X), y, **AS_GIVEN)
        self.categories_ = [
            _categories_of(column) if categorical else None
            for column, categorical in zip(table.T, self._categorical(X, table))
        ]
        return self._coded(table), positions

    def _new_table(self, X: ArrayLike) -> Matrix:
        return self._coded(self._new_data(keep_types(X), **AS_GIVEN))

    def _coded(self, table: Array) -> Matrix:
        if not get_tags(self).input_tags.allow_nan and pd.isna(table).any():
            raise ValueError(f"{type(self).__name__} cannot use missing values (NaN). Use C45.")
        coded = encode(table, self.categories_)
        if np.isinf(table if table.dtype.kind == "f" else coded).any():
            raise ValueError("X contains infinity. Replace it by a number, or by NaN if unknown.")
        return coded

    def _looks_categorical(self, column: Array) -> bool:
        return _holds_text(column)

    def _categorical(self, X: Any, table: Array) -> list[bool]:
        chosen, names = self.categorical_features, self._feature_names()
        if isinstance(chosen, str):
            self._require_choice("categorical_features", ["auto", "all"])
            types = X.dtypes if isinstance(X, pd.DataFrame) else [None] * len(names)
            marked = [chosen == "all" or isinstance(t, pd.CategoricalDtype) for t in types]
            return [mark or self._looks_categorical(x) for mark, x in zip(marked, table.T)]
        columns = {*names, *range(len(names))}
        if not np.iterable(chosen) or any(
            isinstance(c, bool | np.bool_) or c not in columns for c in chosen
        ):
            raise ValueError(
                'categorical_features must be "auto", "all", or a list of column numbers or names '
                f"of X; got {chosen!r}."
            )
        return [j in list(chosen) or name in list(chosen) for j, name in enumerate(names)]

    def _feature_names(self) -> list[str]:
        unnamed = (f"x{j + 1}" for j in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", unnamed))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
