"""The token routes as methods."""

from collections.abc import Iterator
from typing import cast

import orjson

from monotrunk.client.api import ServerApi, Unreachable
from monotrunk.errors import UserError
from monotrunk_models.auth import CallerRights, IssuedToken, SshKey, Token, TokenRequest


class TokenApi(ServerApi):
    prefix = "api/v1"
    # Repeating a request whose answer was lost would issue a second token.
    retry_waits = ()

    def me(self) -> CallerRights:
        return cast(CallerRights, self._having("owner", self._call("GET", "/me")))

    def create(self, request: TokenRequest) -> IssuedToken:
        try:
            answer = self._call("POST", "/tokens", orjson.dumps(request))
        except Unreachable as outage:
            raise Unreachable(
                f"{outage} A token may have been issued; `monotrunk token list` would show it."
            ) from None
        return cast(IssuedToken, self._having("token", answer))

    def tokens(self, owner: str | None) -> Iterator[Token]:
        return self._items("/tokens", {} if owner is None else {"owner": owner})

    def revoke(self, token_id: int) -> None:
        self._send(self._http.build_request("DELETE", f"/tokens/{token_id}"))

    def offboard(self, owner: str) -> None:
        self._send(self._http.build_request("DELETE", "/tokens", params={"owner": owner}))

    def own_id(self) -> int:
        if (token_id := self.me()["id"]) is None:
            raise UserError(
                "A configured token has no keys; use an issued one, from `monotrunk token create`."
            )
        return token_id

    def add_key(self, token_id: int, line: str) -> SshKey:
        answer = self._call("POST", f"/tokens/{token_id}/keys", orjson.dumps({"key": line}))
        return cast(SshKey, self._having("fingerprint", answer))

    def keys(self, token_id: int) -> Iterator[SshKey]:
        return self._items(f"/tokens/{token_id}/keys", {})

    def remove_key(self, token_id: int, key_id: int) -> None:
        self._send(self._http.build_request("DELETE", f"/tokens/{token_id}/keys/{key_id}"))

    def _having(self, text_field: str, answer: object) -> object:
        if not isinstance(answer, dict) or not isinstance(answer.get(text_field), str):
            raise self._not_the_api()
        return answer

    def _not_the_api(self) -> UserError:
        return UserError(
            f"{self._name} does not serve the token API; "
            "check that it is the server's own URL, and not a directory's."
        )
