import pytest

from tests.reliability.chaos.faults import FAULTS
from tests.reliability.chaos.run import run_chaos
from tests.support import open_lab


@pytest.mark.timeout(900)  # Each of its waits has a limit of its own.
def test_one_fault_of_each_kind_loses_nothing(needs_minio, needs_ssh):
    with open_lab(shortcuts=True) as lab:
        # At full speed, its clients would take the processor from all the other tests.
        report = run_chaos(lab, len(FAULTS), seed=0, pause=0.6)
    assert len(report.faults) == len(FAULTS)
    kinds = {"creates", "saves", "tags", "pushes", "LFS objects", "capture turns"}
    kinds |= {"SSH pushes", "review steps", "many-file commits", "agents' edits"}
    kinds |= {"tokens issued or revoked"}
    assert set(report.acknowledged) == kinds
    assert report.interrupted > 0
    assert report.details["landings followed and announced"] > 0
    assert report.details["files damaged"] > 0
