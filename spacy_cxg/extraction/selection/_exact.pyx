# cython: boundscheck=False, wraparound=False, cdivision=True
"""Cond-MC (Xu et al. 2023, equation 2), solved exactly by dynamic programming.

Candidates are taken in order of their starts. From the current start on, the spans chosen so far
cover a prefix once and a shorter prefix twice, and nothing else about them affects later choices.
So it is enough to keep the best score for each pair of prefix lengths.
"""

from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from ..._memory cimport reserve
from ._selectors cimport Candidate, Selector, cluster_end

cdef enum:
    NONE = -1
    MIN_LINKS_TO_COLLECT = 4096


cdef struct State:
    int32_t once  # tokens from the current start that are covered
    int32_t twice  # those of them that are covered twice or more
    int32_t last_link
    double score


# One chosen candidate, in a list that states share.
cdef struct Link:
    int32_t candidate
    int32_t previous


cdef struct Workspace:
    vector[State] states
    vector[State] earlier
    vector[int32_t] index  # the state of each (once, twice), or NONE
    vector[Link] links
    int width


cdef class ExactSelector(Selector):
    cdef bint allow_overlap

    def __init__(self, double coverage, double overlap, double concreteness, bint allow_overlap):
        super().__init__(coverage, overlap, concreteness)
        self.allow_overlap = allow_overlap

    cdef int select(self, Candidate* candidates, int n) except -1 nogil:
        if n == 0:
            return 0
        cdef Workspace work
        cdef int i, last, first = 0
        work.width = 0
        for i in range(n):
            work.width = max(work.width, candidates[i].end - candidates[i].start + 1)
        work.index.assign(work.width * work.width, NONE)
        work.states.reserve(32)
        work.earlier.reserve(32)
        while first < n:
            last = cluster_end(candidates, first, n)
            self.solve(candidates + first, last - first, self.weights.concreteness / n, work)
            first = last
        return 0

    cdef int solve(self, Candidate* cluster, int n, double bonus, Workspace& work) except -1 nogil:
        cdef size_t k, collect_at = MIN_LINKS_TO_COLLECT
        cdef State state
        cdef int32_t length, shared
        cdef int i
        work.links.clear()
        reserve(work.links, 4 * <size_t>n)
        offer(work, State(0, 0, NONE, 0.0))
        for i in range(n):
            if i and cluster[i].start > cluster[i - 1].start:
                advance(work, cluster[i].start - cluster[i - 1].start)
            length = cluster[i].end - cluster[i].start
            work.earlier = work.states
            for k in range(work.earlier.size()):
                state = work.earlier[k]
                if state.once and not self.allow_overlap:
                    continue
                shared = min(length, state.once)
                if offer(work, State(
                    max(length, state.once),
                    max(shared, state.twice),
                    work.links.size(),
                    state.score
                    + self.weights.coverage * (length - shared)
                    - self.weights.overlap * max(shared - state.twice, 0)
                    + bonus * cluster[i].concreteness,
                )):
                    work.links.push_back(Link(i, state.last_link))
            if work.links.size() >= collect_at:
                collect_links(work)
                collect_at = 2 * work.links.size() + MIN_LINKS_TO_COLLECT
        advance(work, work.width)  # past every span, where only the best state is left
        cdef int32_t link = work.states[0].last_link
        while link != NONE:
            cluster[work.links[link].candidate].chosen = True
            link = work.links[link].previous
        work.states.clear()
        work.index[0] = NONE
        return 0


cdef inline bint offer(Workspace& work, State state) except -1 nogil:
    """Keep a state if it is new or strictly better, so that ties go to the earlier one."""
    cdef int32_t* position = &work.index[state.once * work.width + state.twice]
    if position[0] == NONE:
        position[0] = work.states.size()
        work.states.push_back(state)
        return True
    if state.score > work.states[position[0]].score:
        work.states[position[0]] = state
        return True
    return False


cdef inline int advance(Workspace& work, int32_t distance) except -1 nogil:
    """Move the current start forward, and merge the states that become alike."""
    cdef State state
    cdef size_t k
    work.earlier.swap(work.states)
    work.states.clear()
    for k in range(work.earlier.size()):
        work.index[work.earlier[k].once * work.width + work.earlier[k].twice] = NONE
    for k in range(work.earlier.size()):
        state = work.earlier[k]
        state.once = max(state.once - distance, 0)
        state.twice = max(state.twice - distance, 0)
        offer(work, state)
    return 0


cdef int collect_links(Workspace& work) except -1 nogil:
    """Drop the links that no state leads to: a long cluster makes hundreds for each token."""
    cdef vector[int32_t] moved_to
    cdef int32_t link, kept = 0
    cdef size_t k
    moved_to.assign(work.links.size(), NONE)
    for k in range(work.states.size()):
        link = work.states[k].last_link
        while link != NONE and moved_to[link] == NONE:
            moved_to[link] = link
            link = work.links[link].previous
    for k in range(work.links.size()):
        if moved_to[k] != NONE:
            link = work.links[k].previous
            link = NONE if link == NONE else moved_to[link]
            work.links[kept] = Link(work.links[k].candidate, link)
            moved_to[k] = kept
            kept += 1
    work.links.resize(kept)
    for k in range(work.states.size()):
        if work.states[k].last_link != NONE:
            work.states[k].last_link = moved_to[work.states[k].last_link]
    return 0
