"""What a solver tells about its work."""

from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True)
class Report:
    """One solve. With several right-hand sides, the status, iterations and residuals are those of the worst."""

    ok: bool
    """Whether x is an answer: the status is "converged" or "rounding_limit"."""
    status: str
    """One of "converged", "rounding_limit", "no_solution" and "not_converged"."""
    method: str
    """The one that gave x."""
    iterations: int
    residual: float
    """‖b - A x‖ / ‖b‖, recomputed in double precision."""
    scaled_residual: float
    """The same, with each row divided by its l1 norm."""
    history: list[float] = field(repr=False)
    """The residual at the start and after each iteration."""
    preparation: str
    """What was done to the preconditioner: "none", "built", "refreshed" or "rebuilt"."""
    changed: int
    """The number of values changed since this solver was made or last used."""
    update_ms: float
    """Spent in the calls that changed them."""
    refresh_ms: float
    """Spent building or refreshing the preconditioner."""
    solve_ms: float
    """The rest of the solve."""
    message: str
    """Why the method changed or the solve failed; empty for a plain solve."""


class Plan(NamedTuple):
    """What a solver found in its matrix, and chose."""

    symmetric: bool
    method: str
    renumbered: bool
    """Whether the multigrid cycle works in an order of its own."""
    levels: list[tuple[int, int]]
    """The rows and entries of each multigrid level, finest first; empty for the direct method."""
    unknowns_per_node: int
    """That the hierarchy keeps together."""
    near_null_vectors: int
    """That its coarse levels represent."""
    floating_pieces: int
    """The connected pieces whose rows sum to zero."""
