# cython: boundscheck=False, wraparound=False, cdivision=True
"""Cond-MC by simulated annealing (Xu et al. 2023, algorithm 1)."""

from libc.math cimport exp, log
from libc.stdint cimport int32_t, int64_t, uint64_t
from libcpp.vector cimport vector

from ._selectors cimport Candidate, Selector, Weights, cluster_end

# Temperatures are in units of the largest weight.
cdef double FIRST_TEMPERATURE = 1.0
cdef double LAST_TEMPERATURE = 0.005

cdef enum:
    # Even a cold move may flip two candidates, since swapping one for another takes two.
    COLD_FLIPS = 2
    HOT_FLIPS = 4


cdef inline double uniform(uint64_t* state) noexcept nogil:
    """SplitMix64, which gives the same numbers on every platform. The result is in [0, 1)."""
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = state[0]
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return ((bits ^ (bits >> 31)) >> 11) / 9007199254740992.0


cdef class AnnealingSelector(Selector):
    cdef int64_t steps
    cdef uint64_t seed

    def __init__(
        self, double coverage, double overlap, double concreteness, int64_t steps, uint64_t seed
    ):
        super().__init__(coverage, overlap, concreteness)
        self.steps = steps
        self.seed = seed

    cdef int select(self, Candidate* candidates, int n) except -1 nogil:
        cdef int last, first = 0
        while first < n:
            last = cluster_end(candidates, first, n)
            self.anneal(candidates + first, last - first, self.weights.concreteness / n)
            first = last
        return 0

    cdef int anneal(self, Candidate* cluster, int n, double bonus) except -1 nogil:
        # Seeding each cluster afresh keeps its result independent of the text before it.
        cdef uint64_t random = self.seed
        cdef vector[int32_t] depth  # how many chosen spans lie over each token
        cdef vector[int32_t] since_best  # the accepted flips since the best solution
        cdef int32_t move[HOT_FLIPS]
        cdef int32_t reach = 0
        cdef int i, flips
        for i in range(n):
            reach = max(reach, cluster[i].end)
        depth.resize(reach - cluster[0].start)

        # The first feasible solution takes, from the left, each candidate that still fits.
        reach = 0
        for i in range(n):
            if cluster[i].start >= reach:
                self.flip(cluster, i, depth.data(), bonus)
                reach = cluster[i].end

        cdef Weights weights = self.weights
        cdef double unit = max(weights.coverage, weights.overlap, weights.concreteness)
        cdef double cooling = exp(-log(FIRST_TEMPERATURE / LAST_TEMPERATURE) / self.steps)
        cdef double temperature = FIRST_TEMPERATURE
        cdef double change, below_best = 0.0
        cdef int64_t step
        for step in range(self.steps):
            temperature *= cooling
            flips = 1 + <int>(uniform(&random) * (
                COLD_FLIPS + (HOT_FLIPS - COLD_FLIPS) * temperature / FIRST_TEMPERATURE
            ))
            change = 0.0
            for i in range(flips):
                move[i] = <int32_t>(uniform(&random) * n)
                change += self.flip(cluster, move[i], depth.data(), bonus)
            if change >= 0 or uniform(&random) < exp(change / (unit * temperature)):
                below_best -= change
                for i in range(flips):
                    since_best.push_back(move[i])
                if below_best < 0:
                    below_best = 0.0
                    since_best.clear()
            else:
                for i in range(flips):
                    self.flip(cluster, move[i], depth.data(), bonus)
        cdef size_t k
        for k in range(since_best.size()):
            cluster[since_best[k]].chosen = not cluster[since_best[k]].chosen
        return 0

    cdef inline double flip(
        self, Candidate* cluster, int i, int32_t* depth, double bonus
    ) noexcept nogil:
        """Choose or drop a candidate, and return the change in score."""
        cdef int32_t sign = -1 if cluster[i].chosen else 1
        cdef int32_t token, others, alone = 0, paired = 0
        for token in range(cluster[i].start - cluster[0].start, cluster[i].end - cluster[0].start):
            others = depth[token] - cluster[i].chosen
            alone += others == 0
            paired += others == 1
            depth[token] += sign
        cluster[i].chosen = not cluster[i].chosen
        return sign * (
            self.weights.coverage * alone
            - self.weights.overlap * paired
            + bonus * cluster[i].concreteness
        )
