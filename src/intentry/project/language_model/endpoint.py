"""The only module that talks to a language model: through any OpenAI-compatible endpoint, with a cache and a budget."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from intentry.core.errors import InputError, NotAllowedError, UnavailableError
from intentry.core.extras import import_extra
from intentry.core.files import replacing
from intentry.core.hosts import is_loopback
from intentry.core.progress import step

About = TypeVar("About")

_MOST_TOKENS = 2000  # a reply takes a few dozen, but a model may think first
_SENT_HEADERS = ("host", "accept", "accept-encoding", "content-type", "content-length")
_LONGEST_REASON = 300


@dataclass(frozen=True)
class Endpoint:
    """Where a language model answers. It is never stored in a project."""

    url: str
    model: str
    key: str = field(default="", repr=False)
    timeout: float = 120

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address or "@" in self.url or "?" in self.url:  # not quoted, since it may hold a key
            raise InputError("An endpoint is a plain address with no key in it, such as http://localhost:11434/v1.")
        if not (self.key.isascii() and self.key.isprintable()) or " " in self.key:
            raise InputError("The language model's key holds a space, a line break or an accent. Copy it again.")

    @property
    def is_local(self) -> bool:
        return is_loopback(urlsplit(self.url).hostname or "")


@dataclass(frozen=True, kw_only=True)
class Prompt(Generic[About]):
    about: About
    instructions: str
    content: Mapping[str, Any]
    """What customers said. It travels as JSON in a message of its own, so that none of it reads as an instruction."""
    utterances: frozenset[str]
    """All that it quotes, in the instructions too."""
    reply: type[BaseModel]

    @property
    def messages(self) -> list[dict[str, str]]:
        content = json.dumps(self.content, ensure_ascii=False)
        return [{"role": "system", "content": self.instructions}, {"role": "user", "content": content}]


@dataclass(frozen=True)
class Outgoing:
    """What is about to leave the machine."""

    endpoint: Endpoint
    prompts: Sequence[Prompt[Any]]

    @property
    def utterances(self) -> int:
        return len(frozenset[str]().union(*(prompt.utterances for prompt in self.prompts)))


class Asker:
    """Makes at most `calls` calls. Beyond this machine, it makes none until `allow` has said yes to them."""

    def __init__(self, endpoint: Endpoint, calls: int, allow: Callable[[Outgoing], bool] | None = None) -> None:
        self.endpoint, self.calls, self._allow = endpoint, calls, allow
        self._openai = import_extra("openai", extra="llm", needed_for="A language model")
        self._settings: dict[str, Any] = {"temperature": 0, "max_completion_tokens": _MOST_TOKENS}
        self.made = self.unusable = 0

    def ask(self, prompts: Iterable[Prompt[About]], cache: Path) -> Iterator[tuple[About, Any]]:
        """Each usable reply, as it comes. Those in `cache` cost no call, and the rest stop at the budget."""
        planned, unsent = list[tuple[Prompt[About], Path]](), dict[Path, Prompt[About]]()
        for prompt in prompts:
            if not (file := cache / self._digest(prompt)).exists() and file not in unsent:
                if len(unsent) == self.calls:
                    break
                unsent[file] = prompt
            planned.append((prompt, file))
        if unsent and not self.endpoint.is_local:
            outgoing = Outgoing(self.endpoint, list(unsent.values()))
            if not (self._allow and self._allow(outgoing)):
                raise NotAllowedError(f"Nothing was sent to {self.endpoint.url}, as nobody said yes.", options=["yes"])
        with self._client() as client, step(f"Asking {self.endpoint.model}", len(planned)) as advance:
            for prompt, file in planned:
                if not file.exists():
                    text = self._call(client, prompt)
                    with replacing(file) as draft:
                        draft.write_bytes(text.encode(errors="replace"))
                advance(1)
                try:
                    reply = prompt.reply.model_validate_json(file.read_bytes())
                except ValidationError:
                    self.unusable += 1
                else:
                    yield prompt.about, reply

    def _digest(self, prompt: Prompt[Any]) -> str:
        return hashlib.sha256(
            json.dumps([self.endpoint.url, self.endpoint.model, prompt.messages]).encode()
        ).hexdigest()

    def _client(self) -> Any:
        # A redirect, or a proxy in front of a local address, would take the text where the user did not send it.
        http = self._openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=not self.endpoint.is_local, event_hooks={"request": [self._set_headers]}
        )
        return self._openai.OpenAI(
            base_url=self.endpoint.url, api_key="unused", timeout=self.endpoint.timeout, http_client=http
        )

    def _set_headers(self, request: Any) -> None:
        """The client adds headers from the OPENAI_* variables, and a description of this machine. None of it goes."""
        for name in set(request.headers).difference(_SENT_HEADERS):
            del request.headers[name]
        if self.endpoint.key:
            request.headers["authorization"] = f"Bearer {self.endpoint.key}"

    def _call(self, client: Any, prompt: Prompt[Any]) -> str:
        schema = {"name": "reply", "strict": True, "schema": prompt.reply.model_json_schema()}
        try:
            completion = client.chat.completions.create(
                model=self.endpoint.model,
                messages=prompt.messages,
                response_format={"type": "json_schema", "json_schema": schema},
                **self._settings,
            )
            text = str(completion.choices[0].message.content or "")
        except self._openai.APIError as error:
            if error.param == "temperature" and self._settings.pop("temperature", None) is not None:
                return self._call(client, prompt)  # reasoning models take none
            raise self._failure(self._cause(error)) from None
        except (ValueError, LookupError, TypeError, AttributeError):  # the client hands on whatever came
            raise self._failure("is not an OpenAI-compatible server. Such an address usually ends in /v1") from None
        self.made += 1
        return text

    def _cause(self, error: Exception) -> str:
        if isinstance(error, self._openai.APITimeoutError):
            return f"did not answer within {self.endpoint.timeout:g} seconds, in three tries"
        if not isinstance(error, self._openai.APIStatusError):
            return "cannot be reached. Check the address, and that the server is running"
        said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or "nothing")
        said = " ".join((said.replace(self.endpoint.key, "…") if self.endpoint.key else said).split())
        advice = {401: " Check the key", 404: " Check the model's name, and that the address ends in /v1"}
        return f"answered {error.status_code}: {said[:_LONGEST_REASON].rstrip('.')}.{advice.get(error.status_code, '')}"

    def _failure(self, cause: str) -> UnavailableError:
        return UnavailableError(
            f"{self.endpoint.url} {cause.rstrip('.')}. The answers so far are kept, so you can ask again."
        )
