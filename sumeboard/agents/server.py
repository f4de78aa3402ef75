"""The tools, and the one place where whatever goes wrong in them becomes a tool error."""

import logging
from importlib.metadata import version
from inspect import cleandoc
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, TextContent, Tool, ToolAnnotations
from pydantic import ValidationError

from sumeboard.accounts import bearers
from sumeboard.agents import callers, refusals
from sumeboard.agents.tools import following, generating, models
from sumeboard.web.problems import Invalid, Problem, fault_of

logger = logging.getLogger(__name__)

INSTRUCTIONS = """\
Sumeboard generates images and video through Sume, which charges real money. Only generate and generate_scenes spend.
Submit in one step, wait in another: generate, then jobs_wait until nothing remains, then jobs_result.
If a paid call fails or its answer is lost, repeat it with the same key: you get the same jobs and pay once.
A wait that runs out or is interrupted says nothing about the job. Wait again, and never submit a replacement.
"""
MOST_FAULTS = 20
LONGEST_SHOWN_NAME = 100

READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
# Destructive, because money cannot be unspent, and clients ask their user before running such a tool.
IRREVERSIBLE = ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=True)
TOOLS: list[tuple[Any, str, ToolAnnotations]] = [
    (models.models_list, "List models (free)", READS),
    (models.quote, "Quote a job (free)", READS),
    (generating.generate, "Generate (spends money)", IRREVERSIBLE),
    (generating.generate_scenes, "Generate scenes (spends money)", IRREVERSIBLE),
    (following.jobs_wait, "Wait for jobs (free)", READS),
    (following.jobs_result, "Get a job's result (free)", READS),
    (following.jobs_cancel, "Cancel a job (free)", IRREVERSIBLE),
    (following.jobs_search, "Search jobs (free)", READS),
]


class Server(MCPServer[None]):
    def __init__(self) -> None:
        # Sume has no stream of changes to forward, so there is nothing to subscribe to.
        super().__init__(
            "sumeboard", instructions=INSTRUCTIONS, version=version("sumeboard"), subscriptions=False, log_level=None
        )
        self._listed: dict[str, Tool] = {}
        for tool, title, hints in TOOLS:
            annotations = hints.model_copy(update={"title": title})
            self.add_tool(tool, title=title, description=cleandoc(tool.__doc__), annotations=annotations)

    async def identify(self) -> callers.Caller:
        return callers.current.get()

    async def list_tools(self) -> list[Tool]:
        if not self._listed:
            for tool in await super().list_tools():
                tool.input_schema["additionalProperties"] = False
                self._listed[tool.name] = tool
        return list(self._listed.values())

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        try:
            callers.current.set(await self.identify())
            await self._check(name, arguments)
            return await super().call_tool(name, arguments, context)
        except Exception as exception:
            # As text alone: some clients check structured content against the output schema, even in an error.
            refusal = refusals.as_json(_problem_in(exception, name))
            return CallToolResult(content=[TextContent(type="text", text=refusal)], is_error=True)

    async def _check(self, name: str, arguments: dict[str, Any]) -> None:
        tool = next((tool for tool in await self.list_tools() if tool.name == name), None)
        if tool is None:
            raise Invalid({"name": f"The tools are {', '.join(self._listed)}."})
        if not (tool.annotations and tool.annotations.read_only_hint):
            bearers.require_writer(callers.current.get().actor)
        # The SDK would ignore them, and a misspelt `max_usd` must not be ignored.
        taken = tool.input_schema["properties"]
        if unknown := [given for given in arguments if given not in taken][:MOST_FAULTS]:
            raise Invalid({given[:LONGEST_SHOWN_NAME]: f"{name} takes only {', '.join(taken)}." for given in unknown})


def _problem_in(exception: BaseException, tool: str) -> Problem:
    match exception:
        case Problem():
            return exception
        case ToolError(__cause__=Problem() as problem):
            return problem
        case ToolError(__cause__=ValidationError() as invalid) if type(exception) is ToolError:
            faults = invalid.errors()[:MOST_FAULTS]
            return Invalid({".".join(map(str, one["loc"]))[:LONGEST_SHOWN_NAME]: f"{one['msg']}." for one in faults})
    logger.error("The tool %s failed.", tool, exc_info=exception)
    return fault_of(exception.__cause__ if isinstance(exception, ToolError) else exception)
