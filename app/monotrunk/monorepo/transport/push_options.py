"""What `git push -o review` asks for."""

from typing import NamedTuple

from monotrunk.monorepo.errors import bad_request
from monotrunk.monorepo.inputs import well_encoded, without_nul
from monotrunk.monorepo.transport.pushes import Push

REVIEW = "review"

_MAX_DESCRIPTION_CHARACTERS = 65_536


class ReviewWish(NamedTuple):
    title: str
    description: str


def review_wish(push: Push) -> ReviewWish | None:
    if REVIEW not in push.request.options:
        return None
    given = dict(option.partition("=")[::2] for option in push.request.options)
    title, description = (
        without_nul(name, well_encoded(name, given.get(name, ""))) for name in ReviewWish._fields
    )
    if len(description) > _MAX_DESCRIPTION_CHARACTERS:
        raise bad_request(f"a description has at most {_MAX_DESCRIPTION_CHARACTERS} characters")
    return ReviewWish(title, description)
