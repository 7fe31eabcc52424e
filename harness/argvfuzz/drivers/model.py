"""An OpenAI-compatible endpoint, and the count of what it has used."""

from dataclasses import dataclass
from typing import Any

import openai

from argvfuzz.errors import UserError

KEY_VARIABLE = "OPENAI_API_KEY"
_RETRIES = 3
_LONGEST_REPLY, _SHORTEST_REPLY = 4096, 16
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


class Model:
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
            fields[self._limit_field] = min(room, _LONGEST_REPLY)
        try:
            return self._client.chat.completions.create(**fields)
        except openai.BadRequestError as error:
            # Local servers know only the old name of the limit, and some hosted models the new.
            if "max_tokens" not in fields or "max_completion_tokens" not in str(error):
                raise
            self._limit_field = "max_completion_tokens"
            return self._request(messages, room)

    def _read(self, completion: Any, prompt: int) -> Reply:
        choice, usage = completion.choices[0], completion.usage
        text = self._hide_key(choice.message.content or "")
        text = text.encode("utf-8", "replace").decode()  # JSON can carry half a surrogate pair.
        cut_off = choice.finish_reason == "length"
        if usage and usage.prompt_tokens and usage.completion_tokens is not None:
            return Reply(text, cut_off, usage.prompt_tokens, usage.completion_tokens, False)
        return Reply(text, cut_off, prompt, _estimate(text), True)

    def _explain(self, error: openai.OpenAIError) -> str:
        body = getattr(error, "body", None)
        detail = body.get("message", body) if isinstance(body, dict) else body or error
        said = self._hide_key(str(detail))[:400]
        match error:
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

    def _hide_key(self, text: str) -> str:
        # Placeholders such as "x" or "none" are no secret, and are words of ordinary code.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _estimate(text: str) -> int:
    return len(text) // _CHARACTERS_A_TOKEN + 1
