"""Runs a graph of cached steps. Knows nothing of translation."""

from smtnmt.engine.planning import PlannedStep, plan
from smtnmt.engine.publishing import publish, withdraw
from smtnmt.engine.reporters import Reporter, stderr_reporter
from smtnmt.engine.results import Results, StepReport
from smtnmt.engine.scheduler import run_steps
from smtnmt.engine.step import Context, File, Input, Output, Step, unkeyed
from smtnmt.engine.store import Store
