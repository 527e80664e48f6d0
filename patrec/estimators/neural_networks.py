"""The feed-forward network of lecture 26."""

import sys
import warnings
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from tqdm import tqdm

from patrec.arrays import Indices, Matrix
from patrec.estimators.base import Classifier
from patrec.lectures import neural_networks as lecture
from patrec.lectures.normal_discriminants import posteriors

LARGEST_LOSS = 1e6  # beyond this, or at NaN, the steps have run away


class NeuralNetwork(Classifier):
    """A feed-forward network with softmax outputs, stopped early (lecture 26).

    It centres each feature and divides it by half its range. Dividing by the standard deviation
    would magnify a pixel that is nearly always blank.

    Parameters
    ----------
    hidden_layer_sizes : sequence of int, default=(100,)
        The number of neurons in each hidden layer. `()` gives softmax regression.
    activation : {"relu", "tanh", "logistic"}, default="relu"
        The activation function of the hidden neurons.
    learning_rate_init : float, default=0.02
        The learning rate η.
    momentum : float, default=0.9
        The fraction β of each step that is kept for the next.
    batch_size : int, default=32
        The largest number of samples in a batch.
    max_iter : int, default=500
        The largest number of epochs.
    validation_fraction : float, default=0.1
        The share of each class that is kept for early stopping. If that leaves no validation
        sample, the training samples are watched instead.
    n_iter_no_change : int, default=10
        The patience: training stops after this many epochs with no new lowest validation loss.
    tol : float, default=1e-4
        By how much the loss must fall to count as a gain.
    verbose : bool, default=False
        Whether to show a progress bar.
    random_state : int or None, default=None
        The seed for the starting weights, the validation set and the batches.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    layers_ : list
        The lecture's layers, with the weights that had the lowest validation loss.
    coefs_ : list of ndarray
        Each dense layer's weights, with one column for each neuron.
    intercepts_ : list of ndarray
        Each dense layer's biases.
    mean_ : ndarray of shape (n_features,)
        What is subtracted from each feature.
    scale_ : ndarray of shape (n_features,)
        What each feature is then divided by. It is infinite for a feature that never varied.
    loss_curve_ : list of float
        The training loss in each epoch.
    validation_losses_ : list of float
        The validation loss after each epoch.
    n_iter_ : int
        The number of epochs.
    converged_ : bool
        Whether training stopped because the validation loss had stopped falling.

    Examples
    --------
    >>> from patrec import NeuralNetwork
    >>> corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> network = NeuralNetwork(random_state=0).fit(corners, [0, 1, 1, 0])
    >>> network.predict(corners)
    array([0, 1, 1, 0])
    """

    def __init__(
        self,
        hidden_layer_sizes: Sequence[int] = (100,),
        activation: str = "relu",
        *,
        learning_rate_init: float = 0.02,
        momentum: float = 0.9,
        batch_size: int = 32,
        max_iter: int = 500,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 10,
        tol: float = 1e-4,
        verbose: bool = False,
        random_state: int | None = None,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.learning_rate_init = learning_rate_init
        self.momentum = momentum
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.tol = tol
        self.verbose = verbose
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on the rows of X and their labels y."""
        self._check_parameters()
        X, y = self._training_data(X, y)
        spread = np.ptp(X, axis=0)
        self.mean_, self.scale_ = X.mean(axis=0), np.where(spread > 0, spread / 2, np.inf)
        with np.errstate(over="ignore", invalid="ignore"):  # _finite says this in plainer words
            trained = self._train((X - self.mean_) / self.scale_, y)
        self.layers_, self.loss_curve_, self.validation_losses_ = trained
        _finite(self.validation_losses_[-1])
        self.n_iter_ = len(self.loss_curve_)
        self.coefs_, self.intercepts_ = (lecture.parameters(self.layers_)[i::2] for i in (0, 1))
        waited = lecture.epochs_without_gain(self.validation_losses_, self.tol)
        self.converged_ = waited >= self.n_iter_no_change
        if not self.converged_:
            message = f"NeuralNetwork had not settled after {self.n_iter_} epochs. Raise max_iter."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def _train(self, X: Matrix, y: Indices) -> tuple[lecture.Network, list[float], list[float]]:
        rng = np.random.default_rng(self.random_state)
        sizes = [X.shape[1], *np.atleast_1d(self.hidden_layer_sizes), len(self.classes_)]
        network = lecture.dense_network(sizes, self.activation, rng)
        used, held = hold_out(y, self.validation_fraction, rng)
        held = held if len(held) else used
        X_used, steps = X[used], lecture.zero_steps(network)
        descent = self.learning_rate_init, self.momentum, self.batch_size

        def one_epoch() -> float:
            loss = lecture.train_epoch(network, steps, X_used, y[used], rng, *descent)
            bar.update()
            return _finite(loss)

        look = "{bar:20} epoch {n} of at most {total}"
        stopping = self.max_iter, self.n_iter_no_change, self.tol
        with tqdm(
            total=self.max_iter, bar_format=look, file=sys.stdout, disable=not self.verbose
        ) as bar:
            return lecture.train_and_stop(network, one_epoch, X[held], y[held], *stopping)

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """The softmax of the scores: an estimate of P(ωᵢ | x) for each row."""
        X = (self._new_data(X) - self.mean_) / self.scale_
        return posteriors(lecture.scores(self.layers_, X))

    def _check_parameters(self) -> None:
        self._require_choice("activation", lecture.ACTIVATIONS)
        for name in ["batch_size", "max_iter", "n_iter_no_change"]:
            self._require_count(name)
        self._require_positive("learning_rate_init")
        sizes = np.ravel(self.hidden_layer_sizes)
        if not all(isinstance(n, Integral) and int(n) > 0 for n in sizes):
            raise ValueError("hidden_layer_sizes must hold positive integers, such as (100, 50).")
        for name, limit in {"momentum": 1, "validation_fraction": 1, "tol": np.inf}.items():
            value = getattr(self, name)
            if not isinstance(value, Real) or not 0 <= float(value) < limit:
                raise ValueError(f"{name} must be at least 0 and below {limit}; got {value!r}.")


def hold_out(y: Indices, fraction: float, rng: Generator) -> tuple[Indices, Indices]:
    """Rows to train on and rows to validate on: that fraction of each class, rounded down."""
    classes = [rng.permutation(np.flatnonzero(y == label)) for label in np.unique(y)]
    held = np.concatenate([rows[: int(fraction * len(rows))] for rows in classes])
    return np.setdiff1d(np.arange(len(y)), held), held


def _finite(loss: float) -> float:
    if not loss < LARGEST_LOSS:
        raise ValueError("The loss has blown up. Lower the learning rate.")
    return loss
