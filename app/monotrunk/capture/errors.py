"""The refusals that only capture has. The shared ones are in `web.refusals`."""

from monotrunk.web.errors import ApiError
from monotrunk.web.refusals import PayloadTooLarge, StateConflict


class Unauthorized(ApiError):
    def __init__(self, message: str = "invalid ingest token") -> None:
        super().__init__(401, message)


class MissingRaw(StateConflict):
    code = "missing_raw"

    def __init__(self) -> None:
        super().__init__("committed raw transcript is missing")


class BlobTooLarge(PayloadTooLarge):
    def __init__(self) -> None:
        super().__init__("blob exceeds max_blob_bytes")


class TooManyEvents(PayloadTooLarge):
    def __init__(self) -> None:
        super().__init__("events batch exceeds max_events_per_batch")
