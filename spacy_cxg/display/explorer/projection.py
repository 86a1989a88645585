"""Flattening the embeddings for the explorer's map."""

from typing import Literal, NamedTuple, get_args

import numpy
from numpy.typing import NDArray

from ...errors import SettingError
from ...extras import require

Projection = Literal["pca", "tsne"]

# t-SNE takes minutes for a whole grammar.
MAX_TSNE_POINTS = 3000
_GRID = 10_000


class Map(NamedTuple):
    """Some constructions' positions in the grammar, and their places on a grid."""

    positions: list[int]
    x: list[int]
    y: list[int]
    method: str


def check_projection(projection: str) -> None:
    """Check the projection before the slow work of building the network."""
    if projection not in get_args(Projection):
        raise SettingError(f'the projection is {projection!r}. Use "pca" or "tsne".')
    if projection == "tsne":
        require("t-SNE", "maps", "sklearn")


def project(
    vectors: NDArray[numpy.float32], order: list[int], projection: Projection, seed: int
) -> Map:
    """Map unit vectors to two dimensions. t-SNE maps only the first points of `order`."""
    if projection == "pca" or len(order) < 3 or not vectors.var(axis=0).any():
        points, method = _principal_components(vectors[order])
    else:
        from sklearn.manifold import TSNE

        order = order[:MAX_TSNE_POINTS]
        perplexity = min(30, (len(order) - 1) / 3)
        tsne = TSNE(perplexity=perplexity, init="random", random_state=seed % 2**32)
        points, method = tsne.fit_transform(vectors[order]), "t-SNE"
    points = points - points.min(axis=0)
    x, y = (points * _GRID / (points.max() or 1)).round().astype(int).T.tolist()
    return Map(order, x, y, method)


def _principal_components(vectors: NDArray[numpy.float32]) -> tuple[NDArray[numpy.float64], str]:
    """This uses NumPy, so that the default map needs no scikit-learn."""
    centred = vectors.astype(numpy.float64) - vectors.mean(axis=0)
    centred = numpy.pad(centred, [(0, 0), (0, max(2 - centred.shape[1], 0))])
    variances, axes = numpy.linalg.eigh(centred.T @ centred)
    axes = axes[:, :-3:-1]
    # An axis's sign is arbitrary, and would differ between machines.
    axes = axes * numpy.sign(axes[numpy.abs(axes).argmax(axis=0), [0, 1]])
    share = variances[-2:].sum() / variances.sum() if variances.sum() else 1
    return centred @ axes, f"PCA, which keeps {share:.0%} of the variance"
