"""An OpenAI-compatible endpoint, and the count of what it has used."""

import re
import threading
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import openai

from argvfuzz.errors import UserError

KEY_VARIABLE = "OPENAI_API_KEY"
_RETRIES = 3
_SHORTEST_REPLY = 16
_MOST_SECONDS = 240.0  # For one reply, retries included.
_OPENAI = "api.openai.com"
_TOO_LONG = re.compile(r"max_(completion_|new_)?tokens|context (length|window|size)", re.IGNORECASE)
_CHARACTERS_A_TOKEN = 3  # Low for prose and about right for code, so that a cap holds.

Messages = list[dict[str, str]]


class OutOfTokens(Exception):
    """The next request could pass the user's cap."""


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool
    prompt_tokens: int
    completion_tokens: int
    estimated: bool  # The server gave no counts.
    withheld: str | None = None  # Why the model or its server gave no answer.


class LanguageModel:
    def __init__(self, name: str, base_url: str, key: str, cap: int | None) -> None:
        if not base_url.startswith(("http://", "https://")):
            raise UserError("--base-url must start with http:// or https://.")
        if not (key.isascii() and key.isprintable()):
            raise UserError(f"{KEY_VARIABLE} holds a character that no key has.")
        self.name = name
        self._key, self._cap, self._used = key, cap, 0
        self._limit_field = "max_tokens"
        try:
            # The SDK insists on a key, which a local server ignores.
            self._client = openai.OpenAI(
                base_url=base_url, api_key=key or "none", max_retries=_RETRIES
            )
        except Exception as error:  # The class belongs to the SDK's choice of HTTP library.
            raise UserError(f"--base-url is not a usable address: {error}") from None
        self._server = self._client.base_url.netloc.decode()
        if not f".{self._client.base_url.host}".endswith(f".{_OPENAI}"):
            # The SDK takes these from OPENAI_ORG_ID and OPENAI_PROJECT_ID, for any address.
            self._client.organization = self._client.project = None

    def ask(self, messages: Messages) -> Reply:
        prompt = sum(_estimate(message["content"]) for message in messages)
        room = None if self._cap is None else self._cap - self._used - prompt
        if room is not None and room < _SHORTEST_REPLY:
            raise OutOfTokens(
                f"Stopped at the token cap: {self._used} of {self._cap} are used, and the next "
                f"prompt needs about {prompt}. Raise --max-tokens to go on."
            )
        try:
            reply = self._read(self._request(messages, room), prompt)
        except openai.OpenAIError as error:
            raise UserError(self._explain(error)) from None
        except (AttributeError, IndexError, TypeError, ValueError):
            raise UserError(
                f"{self._server} did not answer with a chat completion. "
                "Check --base-url, which usually ends in /v1."
            ) from None
        self._used += reply.prompt_tokens + reply.completion_tokens
        return reply

    def _request(self, messages: Messages, room: int | None) -> Any:
        fields: dict[str, Any] = {"model": self.name, "messages": messages}
        if room is not None:
            fields[self._limit_field] = room
        try:
            return self._complete(fields)
        except openai.BadRequestError as error:
            # Local servers know only the old name of the limit, and some hosted models the new.
            if "max_tokens" in fields and "max_completion_tokens" in str(error):
                self._limit_field = "max_completion_tokens"
                return self._request(messages, room)
            if room is None or not _TOO_LONG.search(str(error)):
                raise
            return self._request(messages, None)  # The model's own limit is below the cap.

    def _complete(self, fields: dict[str, Any]) -> Any:
        """The SDK's time-out is for each read of each try, so it never ends a slow trickle."""
        answer: Future[Any] = Future()

        def wait() -> None:
            try:
                answer.set_result(self._client.chat.completions.create(**fields))
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=wait, daemon=True).start()
        try:
            return answer.result(_MOST_SECONDS)
        except TimeoutError:
            raise UserError(f"{self._server} gave no answer in {_MOST_SECONDS:g} s.") from None

    def _read(self, completion: Any, prompt: int) -> Reply:
        if error := getattr(completion, "error", None):
            raise UserError(f"{self._server} answered 200, but with an error: {self._said(error)}")
        if completion.choices == []:
            raise UserError(f'{self._server} answered with no choices for "{self.name}".')
        choice, usage = completion.choices[0], completion.usage
        withheld = None
        if refusal := getattr(choice.message, "refusal", None):
            withheld = f"The model refused: {self._said(refusal)}"
        elif choice.finish_reason == "content_filter":
            withheld = "The server's content filter withheld the reply."
        text = self._hide_key(getattr(choice.message, "content", None) or "")
        text = text.encode("utf-8", "replace").decode()  # JSON can carry half a surrogate pair.
        cut_off = choice.finish_reason == "length"
        if usage and usage.prompt_tokens and usage.completion_tokens is not None:
            return Reply(
                text, cut_off, usage.prompt_tokens, usage.completion_tokens, False, withheld
            )
        return Reply(text, cut_off, prompt, _estimate(text), True, withheld)

    def _explain(self, error: openai.OpenAIError) -> str:
        said = self._said(getattr(error, "body", None) or error)
        match error:
            case openai.PermissionDeniedError() if (
                error.code == "model_not_found" or "model" in said
            ):
                return f'{self._server} has no model "{self.name}" for you (403): {said}'
            case openai.BadRequestError(code="content_filter"):
                return f"The content filter of {self._server} refused the prompt: {said}"
            case openai.AuthenticationError() | openai.PermissionDeniedError() if self._key:
                # A refusal often quotes a part of the key, so its text is left out.
                return f"{self._server} refused the key in {KEY_VARIABLE} ({error.status_code})."
            case openai.AuthenticationError() | openai.PermissionDeniedError():
                return f"{self._server} wants a key ({error.status_code}). Set {KEY_VARIABLE}."
            case openai.RateLimitError():
                return f"{self._server} is at its rate limit, after {_RETRIES} retries: {said}"
            case openai.APIConnectionError():
                return f"Can't reach {self._server}: {said} Check --base-url, and that it is up."
            case openai.APIStatusError():
                return f'{self._server} answered {error.status_code} for "{self.name}": {said}'
        return f"{self._server}: {said}"

    def _said(self, body: object) -> str:
        detail = body.get("message", body) if isinstance(body, dict) else body
        return self._hide_key(str(detail))[:400]

    def _hide_key(self, text: str) -> str:
        # Placeholders such as "x" or "none" are no secret, and are words of ordinary code.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _estimate(text: str) -> int:
    return len(text) // _CHARACTERS_A_TOKEN + 1
