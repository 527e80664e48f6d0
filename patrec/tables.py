"""Input handling for classifiers whose tables may hold categories and gaps. No algorithm is here.

The lectures' functions see only floats: a category becomes its position among the sorted
categories of its column, and a gap, or a category that training never met, becomes NaN.
"""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_numeric_dtype
from sklearn.utils import Tags, get_tags

from patrec.arrays import Array, Indices, Matrix, Vector
from patrec.estimators import Classifier

Categories = list[list[Any] | None]  # for each feature its categories, or None if it is continuous
_AS_GIVEN = {"dtype": None, "ensure_all_finite": False}


def _keep_types(X: Any) -> Any:
    """Stop NumPy from turning the numbers in a mixed table into strings."""
    if isinstance(X, pd.DataFrame):
        return X if all(map(is_numeric_dtype, X.dtypes)) else X.astype(object)
    if isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U":
        return np.array(X, dtype=object)
    return X


def _holds_text(column: Array) -> bool:
    return column.dtype.kind in "OUS" and any(isinstance(v, str | bytes) for v in column)


def categories_of(column: Array) -> list[Any]:
    """The values that occur, sorted, with numbers before text."""
    try:
        values = pd.unique(column[~pd.isna(column)]).tolist()
        return sorted(values, key=lambda value: (isinstance(value, str), value))
    except TypeError as error:
        raise TypeError(
            f"Each entry of the X argument must be a string or a number ({error})."
        ) from error


def _positions(column: Array, known: list[Any]) -> Vector:
    """Where each entry stands among the categories, or NaN if it is not one of them."""
    if column.dtype.kind in "if" and known:  # pandas is slow to set up, which tells on wide tables
        values = np.array(known)
        if values.dtype.kind == column.dtype.kind and (values[:-1] < values[1:]).all():
            positions = values[:-1].searchsorted(column)
            return np.where(values[positions] == column, positions, np.nan)
    positions = pd.Index(known).get_indexer(column)
    return np.where(positions < 0, np.nan, positions)


def encode(table: Array, categories: Categories) -> Matrix:
    """The table as floats, with NaN for whatever is missing or unknown."""
    if table.dtype.kind in "biuf" and all(known is None for known in categories):
        return table.astype(float, copy=False)
    coded = np.empty(table.shape, order="F")
    for j, (column, known) in enumerate(zip(table.T, categories)):
        if known is not None:
            coded[:, j] = _positions(column, known)
        elif _holds_text(column):
            raise ValueError(
                f"Feature {j} holds text but is treated as continuous. Give it numbers, with NaN "
                "for a gap, or list it in categorical_features and fit again."
            )
        else:
            coded[:, j] = np.where(pd.isna(column), np.nan, column)
    return coded


def copies(sample_weight: ArrayLike | None, n: int) -> Vector:
    """Weights as numbers of copies. If those above zero average less than 1, they are scaled up."""
    weights = np.ones(n) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    if weights.shape != (n,):
        raise ValueError(f"sample_weight must have shape ({n},); got {weights.shape}.")
    if not np.isfinite(weights).all() or weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must be finite, not negative, and not all zero.")
    return weights / min(weights[weights > 0].mean(), 1)


class TableClassifier(Classifier):
    """A classifier of tables. Columns of text or of pandas' category type are categorical.

    `categorical_features` overrides that: "all", or a list of column numbers or names.
    """

    categorical_features: Any
    categories_: Categories

    def _training_table(self, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Indices]:
        """Set `classes_` and `categories_`; return the coded samples and their class positions."""
        table, positions = self._training_data(_keep_types(X), y, **_AS_GIVEN)
        self.categories_ = [
            categories_of(column) if categorical else None
            for column, categorical in zip(table.T, self._categorical(X, table))
        ]
        return self._coded(table), positions

    def _new_table(self, X: ArrayLike) -> Matrix:
        return self._coded(self._new_data(_keep_types(X), **_AS_GIVEN))

    def _coded(self, table: Array) -> Matrix:
        if not get_tags(self).input_tags.allow_nan and pd.isna(table).any():
            raise ValueError(f"{type(self).__name__} cannot use missing values (NaN). Use C45.")
        coded = encode(table, self.categories_)
        if np.isinf(table if table.dtype.kind == "f" else coded).any():
            raise ValueError("X contains infinity. Replace it by a number, or by NaN for a gap.")
        return coded

    def _categorical(self, X: Any, table: Array) -> list[bool]:
        chosen, names = self.categorical_features, self._feature_names()
        if isinstance(chosen, str):
            self._require_choice("categorical_features", ["auto", "all"])
            types = X.dtypes if isinstance(X, pd.DataFrame) else [None] * len(names)
            return [
                chosen == "all" or isinstance(kind, pd.CategoricalDtype) or _holds_text(column)
                for column, kind in zip(table.T, types)
            ]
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

    def _require_non_negative(self, parameter: str) -> None:
        value = getattr(self, parameter)
        if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
            raise ValueError(f"{parameter} must be a finite number, 0 or more; got {value!r}.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Committee(Classifier):
    """A classifier made of others, which get the table as it came and judge its contents."""

    estimator: Any

    def _members_training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, Indices]:
        table, positions = self._training_data(_keep_types(X), y, **_AS_GIVEN)
        return X if isinstance(X, pd.DataFrame) else table, positions

    def _members_new_data(self, X: ArrayLike) -> Any:
        table = self._new_data(_keep_types(X), **_AS_GIVEN)
        return X if isinstance(X, pd.DataFrame) else table

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        member = self.estimator
        tags.input_tags.allow_nan = member is None or get_tags(member).input_tags.allow_nan
        return tags
