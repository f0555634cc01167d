"""The solvers that `coverage.solve` dispatches to, and the algorithms that they share."""
