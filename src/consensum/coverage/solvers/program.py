"""A linear or integer program in matrix form, and its backends, Gurobi and HiGHS."""

import logging
import threading
import time
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
lazy import gurobipy
lazy import highspy
lazy from scipy import sparse

from consensum.coverage.compiled import Array
from consensum.errors import ConsensumError

ABSOLUTE_GAP = 0.99  # costs are integers, so a gap below 1 proves optimality

log = logging.getLogger(__name__)
_thread_state = threading.local()


@dataclass(frozen=True, kw_only=True)
class Program:
    """Minimize `costs @ x` subject to `row_lower <= matrix @ x <= row_upper` and 0 <= x <= 1.

    The first `binary_count` variables are binary. Each row is an equality or has no lower bound.
    """

    costs: Array
    matrix: sparse.csr_array
    row_lower: Array
    row_upper: Array
    binary_count: int
    warm_start: Array | None = None
    use_dual_simplex: bool = False

    @property
    def binary_mask(self) -> Array:
        """Whether each variable is binary."""
        return np.arange(len(self.costs)) < self.binary_count


@dataclass(frozen=True)
class ProgramResult:
    """The best feasible point, a lower bound on the objective, and the name of the backend that computed them."""

    values: Array | None  # None if there was no feasible point at the deadline
    lower_bound: float
    backend: str


def solve_program(program: Program, backend: str, deadline: float) -> ProgramResult:
    """Solve `program`. With backend="auto", use Gurobi if its license accepts the model, and HiGHS otherwise."""
    if backend != "highs":
        try:
            return _solve_with_gurobi(program, deadline)
        except gurobipy.GurobiError as error:
            if backend == "gurobi":
                raise ConsensumError(f"Gurobi rejected the model: {error}. Pass --backend highs.") from error
    return _solve_with_highs(program, deadline)


def _get_remaining_seconds(deadline: float) -> float:
    return max(deadline - time.perf_counter(), 0.0)


@cache
def _warn_about_free_license() -> None:
    log.warning("Solved with Gurobi's free license, which is for non-production use. --backend highs avoids it.")


def _get_gurobi_environment() -> Any:
    """Return the calling thread's environment. Gurobi's environments are not thread-safe."""
    if not hasattr(_thread_state, "environment"):
        _thread_state.environment = gurobipy.Env(params={"OutputFlag": 0})
    return _thread_state.environment


def _solve_with_gurobi(program: Program, deadline: float) -> ProgramResult:
    with gurobipy.Model(env=_get_gurobi_environment()) as model:
        variable_types = np.where(program.binary_mask, gurobipy.GRB.BINARY, gurobipy.GRB.CONTINUOUS)
        variables = model.addMVar(len(program.costs), ub=1.0, obj=program.costs, vtype=variable_types)
        senses = np.where(program.row_lower == program.row_upper, gurobipy.GRB.EQUAL, gurobipy.GRB.LESS_EQUAL)
        model.addMConstr(program.matrix, variables, senses, program.row_upper)
        if program.warm_start is not None:
            variables.setAttr("Start", program.warm_start)
        model.Params.MIPGap = 0
        model.Params.MIPGapAbs = ABSOLUTE_GAP
        model.Params.TimeLimit = _get_remaining_seconds(deadline)
        if program.use_dual_simplex:
            model.Params.Method = gurobipy.GRB.METHOD_DUAL
        model.optimize()
        _, _, license_id, *_ = model.getParamInfo("LicenseID")
        if license_id == 0:
            _warn_about_free_license()
        if program.binary_count:
            lower_bound = model.ObjBound
        elif model.Status == gurobipy.GRB.OPTIMAL:
            lower_bound = model.ObjVal
        else:
            lower_bound = 0.0
        return ProgramResult(np.asarray(variables.X) if model.SolCount else None, lower_bound, "gurobi")


def _solve_with_highs(program: Program, deadline: float) -> ProgramResult:
    solver: Any = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("mip_rel_gap", 0.0)
    solver.setOptionValue("mip_abs_gap", ABSOLUTE_GAP)
    solver.setOptionValue("time_limit", _get_remaining_seconds(deadline))
    matrix = program.matrix
    row_count, variable_count = matrix.shape
    solver.passModel(
        variable_count,
        row_count,
        matrix.nnz,
        highspy.MatrixFormat.kRowwise,
        highspy.ObjSense.kMinimize,
        0.0,  # the objective's offset
        program.costs,
        np.zeros(variable_count),  # the variables' lower bounds
        np.ones(variable_count),  # the variables' upper bounds
        program.row_lower,
        program.row_upper,
        matrix.indptr,
        matrix.indices,
        matrix.data,
        program.binary_mask.astype(np.int32),
    )
    if program.warm_start is not None:
        solver.setSolution(variable_count, np.arange(variable_count, dtype=np.int32), program.warm_start)
    solver.run()
    info = solver.getInfo()
    if program.binary_count:
        lower_bound = info.mip_dual_bound
    elif solver.getModelStatus() == highspy.HighsModelStatus.kOptimal:
        lower_bound = info.objective_function_value
    else:
        lower_bound = 0.0
    is_feasible = info.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible
    return ProgramResult(np.array(solver.getSolution().col_value) if is_feasible else None, lower_bound, "highs")
