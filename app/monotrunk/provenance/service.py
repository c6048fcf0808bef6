"""What every part of the feature works with: the code, and one tenant's sessions."""

from typing import NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.capture.access import require_capture_token
from monotrunk.capture.tenant import Tenant
from monotrunk.monorepo.service import Monorepo


class Provenance(NamedTuple):
    monorepo: Monorepo
    tenant: Tenant

    def admit(self, caller: Caller) -> Caller:
        """The caller as a reader of code. For sessions, go on using the one that was given."""
        return self.monorepo.access.reader(require_capture_token(caller))
