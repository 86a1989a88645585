import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.utils.flop_counter import FlopCounterMode

from spacy_cxg.ml.hypergraph.embeddings import SlotEmbedding, TableEmbedding
from spacy_cxg.ml.rhgat import Incidence, RHGATLayer

WIDTH, EMBEDDING = 5, 3


def by_the_paper(layer, h, z, edges):
    """Equations 5 to 9, one node and one hyperedge at a time."""
    W = {name: module.weight for name, module in layer.named_children() if name.startswith("W_")}
    alpha, beta, g_prime = {}, {}, []
    for j, members in enumerate(edges if layer.attention else []):
        r = {s: torch.relu((W["W_c"] @ z[j]) @ (W["W_s"] @ h[s])) for s in members}
        for s in members:
            alpha[j, s] = torch.exp(r[s]) / sum(torch.exp(r[other]) for other in members)
        g = sum(alpha[j, s] * (W["W_n"] @ h[s]) for s in members)
        g_prime.append(g + W["W_g"] @ z[j])
    rows = []
    for i in range(len(h)):
        new = h[i]
        if layer.attention:
            own = [j for j, members in enumerate(edges) if i in members]
            t = {j: torch.relu((W["W_o"] @ h[i]) @ (W["W_r"] @ g_prime[j])) for j in own}
            new = torch.zeros_like(h[i])
            for j in own:
                beta[j, i] = torch.exp(t[j]) / sum(torch.exp(t[other]) for other in own)
                new = new + beta[j, i] * (W["W_e"] @ g_prime[j])
        if layer.feed_forward:
            new = torch.relu(W["W_2"] @ (W["W_1"] @ new + layer.W_1.bias) + layer.W_2.bias)
        total = h[i] + new
        standard = (total - total.mean()) / torch.sqrt(total.var(correction=0) + layer.norm.eps)
        rows.append(standard * layer.norm.weight + layer.norm.bias)
    return torch.stack(rows), alpha, beta


def incidence_of(edges):
    pairs = [(j, s) for j, members in enumerate(edges) for s in members]
    return pairs, Incidence(*torch.tensor(pairs, dtype=torch.long).reshape(-1, 2).T)


@st.composite
def hypergraphs(draw):
    n_nodes = draw(st.integers(1, 7))
    members = st.lists(st.integers(0, n_nodes - 1), min_size=1, max_size=4, unique=True)
    return n_nodes, draw(st.lists(members, max_size=5))


@pytest.mark.parametrize(
    ("attention", "feed_forward"), [(True, True), (True, False), (False, True)]
)
@settings(max_examples=40)
@given(graph=hypergraphs(), seed=st.integers(0, 1000))
def test_equals_the_equations_with_their_gradients(attention, feed_forward, graph, seed):
    n_nodes, edges = graph
    torch.manual_seed(seed)
    layer = RHGATLayer(WIDTH, EMBEDDING, attention=attention, feed_forward=feed_forward).double()
    for weight in layer.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    h = torch.randn(n_nodes, WIDTH, dtype=torch.double, requires_grad=True)
    z = torch.randn(len(edges), EMBEDDING, dtype=torch.double, requires_grad=True)
    pairs, incidence = incidence_of(edges)
    output, weights = layer(h, z, incidence)
    expected, alpha, beta = by_the_paper(layer, h, z, edges)
    torch.testing.assert_close(output, expected)
    if attention:
        assert weights.alpha.tolist() == pytest.approx([alpha[pair].item() for pair in pairs])
        assert weights.beta.tolist() == pytest.approx([beta[pair].item() for pair in pairs])
    upstream, inputs = torch.randn_like(output), [h, z, *layer.parameters()]
    gradients = [
        torch.autograd.grad(result, inputs, upstream, materialize_grads=True)
        for result in (output, expected)
    ]
    torch.testing.assert_close(*gradients)


def test_huge_scores_do_not_overflow():
    torch.manual_seed(0)
    _, incidence = incidence_of([[0, 1], [1, 2]])
    h, z = 1e4 * torch.randn(3, WIDTH), 1e4 * torch.randn(2, EMBEDDING)
    output, weights = RHGATLayer(WIDTH, EMBEDDING)(h, z, incidence)
    assert output.isfinite().all()
    assert weights.alpha.sum().item() == pytest.approx(2)


def test_matrix_work_does_not_grow_with_the_nodes():
    layer, (_, incidence) = RHGATLayer(WIDTH, EMBEDDING), incidence_of([[0, 1, 2], [2, 3]])
    counts = []
    for n_nodes in (4, 4000):
        with FlopCounterMode(display=False) as counter:
            layer(torch.randn(n_nodes, WIDTH), torch.randn(2, EMBEDDING), incidence)
        counts.append(counter.get_total_flops())
    assert counts[0] == counts[1] > 0


def embed(kind, known, patterns):
    torch.manual_seed(0)
    embedding = kind(kind.keys(known), 8)
    return embedding, embedding(embedding.features(patterns))


def test_the_table_has_nothing_for_an_unknown_construction():
    _, vectors = embed(TableEmbedding, ["a B", "c D"], ["a B", "c D", "a D"])
    assert [bool(row.any()) for row in vectors] == [True, True, False]


def test_slots_compose_new_constructions_and_mind_their_order():
    embedding, vectors = embed(SlotEmbedding, ["a B", "c D"], ["a D", "D a", "a", "x y"])
    a, d = (embedding.table.weight[embedding.rows[slot]] for slot in "aD")
    first, second = embedding.gates[:2]
    expected = [(a * first + d * second) / 2**0.5, (d * first + a * second) / 2**0.5, a * first]
    torch.testing.assert_close(vectors, torch.stack([*expected, torch.zeros(8)]))


@pytest.mark.parametrize("kind", [TableEmbedding, SlotEmbedding])
def test_no_constructions_and_very_long_ones(kind):
    assert embed(kind, ["a"], [])[1].shape == (0, 8)
    assert embed(kind, ["a " * 100], ["a " * 100])[1].any()
