"""Serves one of three small environments with the real OpenEnv package, and prints its port."""

import random
import socket
import sys

import uvicorn
from fastmcp import FastMCP
from openenv.core.env_server.http_server import create_fastapi_app
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.mcp_environment import MCPEnvironment
from openenv.core.env_server.mcp_types import CallToolAction, CallToolObservation
from openenv.core.env_server.types import Action, Observation, State


class Move(Action):
    by: int


class Word(Action):
    word: str


class View(Observation):
    text: str


class Base(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    @property
    def state(self) -> State:
        return State()


class Walk(Base):
    """Reach the goal. Each move costs 0.25, and the goal gives 1.5."""

    def reset(self, seed: int | None = None, episode_id: str | None = None, goal: int | None = None) -> View:
        self.place, self.goal = 0, goal or random.Random(seed).randint(1, 10**6)
        return View(text=f"Go to {self.goal}.", metadata={"hidden": "secret"})

    def step(self, action: Move) -> View:
        if action.by == 13:
            raise ValueError("unlucky")
        self.place += action.by
        done = self.place == self.goal
        return View(text=f"At {self.place}.", reward=1.5 * done - 0.25, done=done)


class Letters(Base):
    """Rewards the share of letters in a reply, so that a random model's rewards vary."""

    def reset(self, seed: int | None = None, episode_id: str | None = None) -> View:
        return View(text="Say a word.")

    def step(self, action: Word) -> View:
        return View(text="Done.", reward=sum(map(str.isalpha, action.word)) / max(1, len(action.word)), done=True)


class Lock(MCPEnvironment, Base):
    def __init__(self) -> None:
        tools = FastMCP("lock")

        @tools.tool
        def dial(code: int) -> str:
            """Tries a code."""
            self.is_open = code == 7
            return "open" if self.is_open else "closed"

        super().__init__(tools)

    def reset(self, seed: int | None = None, episode_id: str | None = None) -> Observation:
        self.is_open = False
        return Observation()

    def _step_impl(self, action: Action, timeout_s: float | None = None) -> Observation:
        raise ValueError("not a tool call")

    async def step_async(self, action: Action, timeout_s: float | None = None) -> Observation:
        observation = await super().step_async(action, timeout_s)
        if isinstance(action, CallToolAction):
            observation.reward = float(self.is_open)
        return observation


KINDS = {
    "walk": (Walk, Move, View),
    "letters": (Letters, Word, View),
    "lock": (Lock, CallToolAction, CallToolObservation),
}

if __name__ == "__main__":
    kind, sessions = sys.argv[1], int(sys.argv[2])
    app = create_fastapi_app(*KINDS[kind], max_concurrent_envs=sessions)
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])
