"""What the tools share: argument types, threads for slow actions, and the form of a reply."""

from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import wraps
from typing import Annotated, Any, ParamSpec, TypeVar

from mcp.types import CallToolResult, ContentBlock, TextContent
from pydantic import BaseModel, Field, WithJsonSchema

from jobs import money
from jobs.actions.wait import in_database_thread

P = ParamSpec("P")
T = TypeVar("T")

ModelId = Annotated[str, Field(max_length=200, description="An id from models_list.")]
Input = Annotated[dict[str, Any], Field(description='The model\'s own fields, such as {"prompt": "…"}.')]
ProjectId = Annotated[int, Field(ge=1, lt=2**63, strict=True)]
Limit = Annotated[money.Limit, WithJsonSchema({"anyOf": [{"type": "number"}, {"type": "string"}]})]

# Apart from the waits' threads, because an action may spend seconds asking Sume.
_threads = ThreadPoolExecutor(8, thread_name_prefix="tools")


def on_a_thread(work: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    @wraps(work)
    async def run(*args: P.args, **kwargs: P.kwargs) -> T:
        context = copy_context()
        return await in_database_thread(lambda: context.run(work, *args, **kwargs), _threads)

    return run


def reply(answer: BaseModel, *more: ContentBlock) -> CallToolResult:
    """The model reads the text, so that leaves out what is unset and has no indentation."""
    text = TextContent(type="text", text=answer.model_dump_json(exclude_none=True))
    return CallToolResult(content=[text, *more], structured_content=answer.model_dump(mode="json"))


def dollars(micros: int | None) -> str | None:
    return None if micros is None else f"{money.as_decimal(micros):f}"
