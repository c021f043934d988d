"""The chat model: free text, or replies of a given form, from a server or from the user's own client."""

import asyncio
import base64
import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from readagent.cache import Cache
from readagent.concurrency import resolved
from readagent.errors import AgentError, BadReply, ContextOverflow, ModelError, ModelRefused, NoVision
from readagent.models.completions import Completion, Messages, Schema, has_picture
from readagent.models.replies import M, parse_reply, strict_schema, without_thinking
from readagent.models.server import ChatServer
from readagent.models.tokens import clip, count_tokens
from readagent.models.usage import Usage, charge, check_limits, metered
from readagent.safe_text import printable
from readagent.settings import ModelClient

REPAIRS = 2
CAP_SLACK = 4  # a `cap` is the tokens that a reply should need; at this many times more we stop reading it
CUT_MARK = " […cut off]"
PICTURE_TOKENS = 1100  # what a picture is taken to cost where the server does not say
_CUT_ADVICE = """if the server cut it off, try --extra-body '{"max_tokens": 8000}'"""
_WINDOWS = [2**power for power in range(10, 19)]
_PADDING = "\n\n(This line only lengthens the prompt, to see whether all of it is read.)"


class _OwnClient:
    base_url = "your own client"

    def __init__(self, client: ModelClient) -> None:
        self._client = client
        self.model = str(getattr(client, "name", type(client).__name__))

    async def request(self, messages: Messages, longest: int, schema: Schema | None) -> Completion:
        try:  # in a thread, since a plain function would hold up the browser
            reply = await resolved(await asyncio.to_thread(self._client.complete, messages, schema))
        except AgentError:
            raise
        except Exception as error:
            kind = NoVision if has_picture(messages) else ModelError
            raise kind(f"{self.model} failed: {type(error).__name__}: {error}") from error
        if not isinstance(reply, str):
            raise ModelError(f"{self.model}.complete must return text, not {type(reply).__name__}")
        return Completion(reply)


class ChatModel:
    def __init__(
        self,
        model: str | ModelClient,
        base_url: str | None,
        timeout: float,
        cache: Cache,
        extra_body: Mapping[str, Any] | None = None,
    ) -> None:
        self._extra_body = extra_body or {}
        self._source = (
            ChatServer(model, base_url, timeout, self._extra_body)
            if isinstance(model, str)
            else _OwnClient(model)
        )
        self.name, self.base_url = self._source.model, self._source.base_url
        self.cache = cache
        self.token_ratio = 1.0  # the server's count over ours, where the server's is higher
        self.has_vision = True  # until it refuses a picture

    async def write(self, prompt: str, cap: int) -> str:
        """Free text. If it was cut short, it ends in CUT_MARK."""
        reply = await self._ask([_message("user", prompt)], cap, None)
        if reply.is_cut and not reply.content:
            raise BadReply(f"{self.name} never got past its thinking; {_CUT_ADVICE}", was_cut=True)
        return _marked(reply)

    async def write_once(self, prompt: str, cap: int) -> str:
        """Free text that is paid for only the first time this model gets this prompt."""
        asked = ["reply", self.base_url, self.name, cap, prompt]
        key = json.dumps([*asked, self._extra_body] if self._extra_body else asked)
        if stored := self.cache.get([key]).get(key):
            reply, tokens = json.loads(stored)
            charge(Usage(cached_calls=1, cached_tokens=tokens))
            return str(reply)
        with metered() as usage:
            reply = await self.write(prompt, cap)
        if reply and not reply.endswith(CUT_MARK):
            self.cache.put({key: json.dumps([reply, usage.tokens]).encode()})
        return str(reply)

    async def fill(
        self, form: type[M], prompt: str, *, system: str = "", cap: int = 400, jpeg: bytes | None = None
    ) -> M:
        """A reply checked against `form`. A bad one is asked for again, with what was wrong."""
        schema = strict_schema(form.model_json_schema())
        rules = [_message("system", system)] if system else []
        reminder = ""
        for tries in range(1, 2 + REPAIRS):
            reply = await self._ask([*rules, _message("user", prompt + reminder, jpeg)], cap, schema)
            try:
                if reply.is_cut:  # an object inside it may be whole, and would pass for the reply
                    raise ValueError("it was too long, and was cut off")
                return parse_reply(reply.content, form)
            except ValueError as error:
                problem = clip(str(error), 40)
                # Numbered, for at temperature 0 the same prompt would get the same reply.
                reminder = f"\n\nYour reply {tries} was refused: {problem}. Send one short JSON object."
        failure = f"{self.name} gave no usable reply in {tries} tries: {problem}"
        raise BadReply(
            f"{failure}; {_CUT_ADVICE}" if reply.is_cut else failure, _marked(reply), was_cut=reply.is_cut
        )

    async def _ask(self, messages: Messages, cap: int, schema: Schema | None) -> Completion:
        """The reply, with its answer alone as its content."""
        check_limits()
        reply = await self._request(messages, cap, schema)
        if reply.counts.prompt_tokens and not has_picture(messages):
            await self._check_count(reply.counts.prompt_tokens, messages, cap, schema)
        if reply.refusal or reply.finish_reason == "content_filter":
            why = clip(printable(reply.refusal or "a content filter stopped its reply"), 60)
            raise ModelRefused(f"{self.name} refused: {why}")
        text = without_thinking(reply.content)
        if schema and not text and not reply.is_cut:  # where some servers put the JSON
            text = reply.reasoning
        return replace(reply, content=printable(text))

    async def _request(self, messages: Messages, cap: int, schema: Schema | None) -> Completion:
        try:
            completion = await self._source.request(messages, CAP_SLACK * cap, schema)
        except NoVision:
            self.has_vision = False
            raise
        # By the server's counts, or by ours where it gives none.
        ours = count_tokens(_text_of(messages)) + (PICTURE_TOKENS if has_picture(messages) else 0)
        counts = completion.counts
        written = counts.completion_tokens or count_tokens(completion.reasoning + completion.content)
        read, cached = counts.prompt_tokens or ours, counts.cached_tokens or 0
        charge(Usage(1, read, written, server_cached_tokens=cached))
        return completion

    async def _check_count(self, read: int, messages: Messages, cap: int, schema: Schema | None) -> None:
        """Learn from the server's count of a prompt. Ollama shows only there that it has dropped a part."""
        prompt = _text_of(messages)
        ours, at_a_window = count_tokens(prompt), any(_alike(read, window) for window in _WINDOWS)
        # Tokenizers agree roughly on plain words, and differ severalfold on other scripts and on punctuation.
        plain = count_tokens(" ".join(re.findall("[A-Za-z0-9]+", prompt)))
        # Any other low count is made up, or leaves out a cached start.
        was_cut = (at_a_window or read > 1500) and read < 0.55 * plain
        # A count that equals a window is chance, unless a longer prompt counts alike.
        if not was_cut and at_a_window and 1500 < read < 1.1 * ours:
            longer = _message("user", messages[-1]["content"] + _PADDING)
            again = await self._request([*messages[:-1], longer], cap, schema)
            was_cut = _alike(read, again.counts.prompt_tokens or 0)
        if was_cut:
            raise ContextOverflow(
                f"{self.name} read only {read:,} of about {ours:,} tokens: its window is small"
            )
        # Servers may count the schema and a chat template; short prompts say little about the ratio.
        ratio = read / (ours + count_tokens(json.dumps(schema)) + 50)
        if ours > 500 and ratio > 1.1 * self.token_ratio:
            self.token_ratio = ratio


def _marked(reply: Completion) -> str:
    return reply.content + CUT_MARK if reply.is_cut and reply.content else reply.content


def _message(role: str, text: str, jpeg: bytes | None = None) -> dict[str, Any]:
    if jpeg is None:
        return {"role": role, "content": printable(text)}
    picture = {"url": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"}
    parts = [{"type": "text", "text": printable(text)}, {"type": "image_url", "image_url": picture}]
    return {"role": role, "content": parts}


def _text_of(messages: Messages) -> str:
    contents = (message["content"] for message in messages)
    return "\n".join(content if isinstance(content, str) else content[0]["text"] for content in contents)


def _alike(count: int, other: int) -> bool:
    return abs(count - other) <= 4
