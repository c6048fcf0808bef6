import resource

import pytest

MEMORY_CAP = 400 * 1024 * 1024


def with_capped_memory(server):
    if not hasattr(resource, "prlimit"):
        pytest.skip("capping another process's memory needs Linux")
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    return server
