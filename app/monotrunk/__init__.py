"""A self-hosted monorepo and agent-capture server."""

import sys

from monotrunk.moved import MovedModules

sys.meta_path.append(MovedModules())
