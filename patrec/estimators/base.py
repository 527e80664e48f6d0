"""The input checks that the course's classes share, and the two-class conventions."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from patrec.arrays import Indices, Labels, Matrix, Vector


class Estimator(BaseEstimator):
    """A scikit-learn estimator. Keyword options below go to scikit-learn's `check_array`."""

    def _fit_data(self, X: ArrayLike, **options: Any) -> Matrix:
        """Unlabelled training samples, as finite floats."""
        return validate_data(self, X, **{"dtype": np.float64, **options})

    def _new_data(self, X: ArrayLike, **options: Any) -> Matrix:
        """Samples for a fitted model, with the features that it was fitted on."""
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **{"dtype": np.float64, **options})

    def _require_choice(self, parameter: str, choices: Any) -> None:
        value = getattr(self, parameter)
        if value not in list(choices):
            raise ValueError(f"{parameter} must be one of {list(choices)}; got {value!r}.")

    def _require_positive(self, parameter: str) -> None:
        value = getattr(self, parameter)
        if not (isinstance(value, Real) and 0 < float(value) < np.inf):
            raise ValueError(f"{parameter} must be a positive number; got {value!r}.")

    def _require_non_negative(self, parameter: str) -> None:
        value = getattr(self, parameter)
        if not (isinstance(value, Real) and 0 <= float(value) < np.inf):
            raise ValueError(f"{parameter} must be a finite number, 0 or more; got {value!r}.")

    def _require_count(self, parameter: str, n_samples: int | None = None) -> None:
        """The parameter is a positive whole number, and at most n_samples if that is given."""
        value = getattr(self, parameter)
        if not isinstance(value, Integral) or value < 1:
            raise ValueError(f"{parameter} must be a positive integer; got {value!r}.")
        if n_samples is not None and int(value) > n_samples:
            raise ValueError(
                f"{parameter}={value} is more than n_samples={n_samples}. "
                f"Lower {parameter}, or fit on more samples."
            )


class Classifier(ClassifierMixin, Estimator):
    """A classifier for two or more classes."""

    classes_: Labels

    def _training_data(self, X: ArrayLike, y: ArrayLike, **options: Any) -> tuple[Matrix, Indices]:
        """Set `classes_`; return the samples and each one's position in `classes_`."""
        samples, labels = validate_data(self, X, y, **{"dtype": np.float64, **options})
        check_classification_targets(labels)
        self.classes_, positions = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(
                f"{type(self).__name__} needs samples of at least two classes; "
                f"y holds one class, {self.classes_[0]}."
            )
        return samples, positions

    def predict(self, X: ArrayLike) -> Labels:
        """The class to which `predict_proba` gives the most, for each row. The first wins a tie."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


class TwoClassClassifier(Classifier):
    """Decides ω₁ where `decision_function`, the discriminant g(x), is positive.

    scikit-learn calls `classes_[1]` the positive class, so that is ω₁, and `classes_[0]` is ω₂.
    """

    def _training_data(self, X: ArrayLike, y: ArrayLike, **options: Any) -> tuple[Matrix, Indices]:
        samples, positions = super()._training_data(X, y, **options)
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported. y holds {len(self.classes_)} classes: "
                f"wrap {type(self).__name__} in sklearn.multiclass.OneVsOneClassifier."
            )
        return samples, positions

    def predict(self, X: ArrayLike) -> Labels:
        """`classes_[1]` for each row whose g(x) is positive, and else `classes_[0]`."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class LinearRule(TwoClassClassifier):
    """A two-class rule g(x) = wᵀx + w₀, whose subclasses say how to find a = (w₀, w)."""

    def _set_weights(self, a: Vector) -> None:
        self.intercept_, self.coef_ = a[:1], a[None, 1:]

    def decision_function(self, X: ArrayLike) -> Vector:
        """g(x) = wᵀx + w₀ for each row. It is positive where the decision is `classes_[1]`."""
        return self._new_data(X) @ self.coef_[0] + self.intercept_[0]
