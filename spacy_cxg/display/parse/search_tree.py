"""The part of a search tree that a page shows, as branches that fork off one another."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...fcg.search.results import TreeNode


@dataclass
class Step:
    """A node on the page.

    gain: What it adds to its parent's value.
    forks: The branches that start at its other children.
    forked: The nodes under those children, shown or not.
    hidden: How many of these lie under children that are not shown.
    skipped: The steps that are left out just above it, where a branch is too long.
    """

    index: int
    node: TreeNode
    gain: float
    forks: list[list["Step"]] = field(default_factory=list)
    forked: int = 0
    hidden: int = 0
    skipped: int = 0


@dataclass
class Branches:
    """The part of a tree that is shown. `main` runs from the first node to the result's."""

    main: list[Step]
    shown: int
    statuses: Counter[str]
    has_values: bool


def branches_of(tree: Sequence[TreeNode], end: int, max_nodes: int) -> Branches:
    """Choose the branch that leads to the node `end`, and then the nodes nearest to it."""
    children: list[list[int]] = [[] for _ in tree]
    sizes = [1] * len(tree)
    for index in range(len(tree) - 1, 0, -1):  # A child always comes after its parent.
        children[tree[index].parent].append(index)
        sizes[tree[index].parent] += sizes[index]
    for siblings in children:
        siblings.reverse()
    path = [end]
    while path[-1] > 0:
        path.append(tree[path[-1]].parent)
    path.reverse()
    onward: dict[int, int | None] = dict(zip(path, [*path[1:], None], strict=True))
    for index, following in onward.items():
        if following is not None:
            children[index].remove(following)
    skipped = max(len(path) - max_nodes, 0)
    head = (len(path) - skipped) // 2
    kept = path[:head] + path[head + skipped :]
    shown = _nearest(children, kept, max_nodes)

    def step(index: int, others: list[int]) -> Step:
        node = tree[index]
        return Step(
            index,
            node,
            node.value - tree[node.parent].value if index else 0.0,
            [branch(child) for child in others if child in shown],
            sum(sizes[child] for child in others),
            sum(sizes[child] for child in others if child not in shown),
        )

    # A branch goes on into its largest subtree, so forks nest at most log2(nodes) deep.
    def branch(index: int) -> list[Step]:
        steps = []
        while seen := [child for child in children[index] if child in shown]:
            largest = max(seen, key=sizes.__getitem__)
            steps.append(step(index, [child for child in children[index] if child != largest]))
            index = largest
        return [*steps, step(index, children[index])]

    main = [step(index, children[index]) for index in kept]
    main[head].skipped = skipped
    statuses = Counter(node.status for node in tree)
    return Branches(main, len(shown), statuses, any(node.value for node in tree))


def _nearest(children: list[list[int]], path: list[int], max_nodes: int) -> set[int]:
    """Choose the nodes nearest to the path. Each later sibling counts as one step further."""
    shown = set(path)
    queue = [(0, parent, 0) for parent in path if children[parent]]
    while queue and len(shown) < max_nodes:
        distance, parent, place = heapq.heappop(queue)
        shown.add(child := children[parent][place])
        if children[child]:
            heapq.heappush(queue, (distance + 1, child, 0))
        if place + 1 < len(children[parent]):
            heapq.heappush(queue, (distance + 1, parent, place + 1))
    return shown
