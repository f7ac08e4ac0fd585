"""Clearing `ARA_CACHE` of what outdated trials left there, before new trials can be served it."""

import os
from pathlib import Path

from ara_cli.engine.plan import Plan
from ara_cli.reads.cache_makers import CacheMakers, Maker, is_outdated
from ara_cli.reads.ingredients import Pantry
from ara_cli.runner.journal import runs_under_way


def evict_outdated(plan: Plan, cache: Path) -> None:
    """Nothing goes while another run may be using it. A trial that then takes an outdated file is invalid."""
    workspace = plan.workspace
    project_root = os.path.realpath(workspace.root)
    makers = CacheMakers(workspace.state, project_root)
    pantry = Pantry(workspace.files(), os.path.realpath(plan.work_tree.root), project_root)

    def has_files(maker: Maker) -> bool:
        return any(makers.files_of(maker))

    def is_due(maker: Maker) -> bool:
        # The checkpoints of another claim's killed trial are good again if the edit is undone.
        may_resume = not maker.finished and Path(maker.trial).parent.parent.name != plan.claim.id
        return not has_files(maker) or (not may_resume and is_outdated(maker, pantry))

    due = list(filter(is_due, makers.all()))
    if not due or runs_under_way(workspace):
        return
    for maker in due:
        makers.evict(maker, os.path.realpath(cache))
        if not has_files(maker):
            makers.forget(maker)
