"""Workers on a Ray cluster. Shards travel with their tasks, so the nodes need no shared disk."""

import logging
import os
import socket
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from ..about import __version__
from ..errors import CxGError, SettingError
from ..extras import require
from .workers import TASKS_PER_WORKER, Item, Result, Workers, ahead

LOCAL = "local"
# How often a task is run again after its worker or its node has died.
MAX_RETRIES = 5
_CONNECT_SECONDS = 10

# In a worker: the job of its last task, kept so that the job need not compile anything twice.
_jobs: dict[str, Callable[[Any], Any]] = {}


class RayWorkers(Workers):
    """Runs each item as a Ray task."""

    def map(self, job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        import ray
        from ray.exceptions import RayError, RayTaskError

        task = ray.remote(max_retries=MAX_RETRIES)(_run)
        # Ray would fetch a bare reference for every task. One inside a list is left to `_run`.
        key, boxed_job = uuid.uuid4().hex, [ray.put(job)]
        started = (task.remote(__version__, key, boxed_job, item) for item in items)
        try:
            for reference in ahead(started, _task_limit):
                yield ray.get(reference)
        except RayError as error:
            cause = error.cause if isinstance(error, RayTaskError) else error
            if isinstance(cause, CxGError):
                raise cause from None
            reason = str(cause).strip().rpartition("\n")[2]
            raise CxGError(
                f"a Ray task failed ({type(cause).__name__}: {reason}). Check that every node has "
                "spacy_cxg and enough memory, and run the command again."
            ) from error


@contextmanager
def connect(address: str, n_cores: int) -> Iterator[Workers]:
    """Join a cluster, or start one with `n_cores`. A program's own connection is left as it is."""
    require("--ray", "ray", "ray")
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, RAY_USAGE_STATS_ENABLED="0"))
        import ray

        if not ray.is_initialized():
            options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
            if address == LOCAL:
                stack.enter_context(on_loopback())
                options |= {"num_cpus": n_cores, "include_dashboard": False}
            elif address != "auto" and _reach(address).is_loopback:
                stack.enter_context(on_loopback())
            stack.callback(ray.shutdown)
            try:
                ray.init(address, **options)
            except Exception as error:  # Ray raises many kinds, and some of its own.
                raise SettingError(f"cannot start Ray at {address!r}. {error}") from error
        yield RayWorkers()


@contextmanager
def on_loopback() -> Iterator[None]:
    """Keep the Ray nodes and drivers that start in this block away from other hosts.

    This is the only use of Ray's private names, and the reason for the narrow pin on Ray.
    """
    variables = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        # Ray listens on the network otherwise, even if it is given 127.0.0.1 as its address. It
        # reads the variable once, on import, so that only reaches the processes that it starts.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch.dict(os.environ, variables),
        # No option turns this server off. Even without statistics and the dashboard, it contacts
        # the cloud providers' metadata services. Tasks do not need it.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


def _reach(address: str) -> IPv4Address | IPv6Address:
    """Return the IP address that answers. If none does, fail now: Ray would try for minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not parts.hostname or parts.port is None:
            raise ValueError("it is not HOST:PORT")
        with socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS) as link:
            return ip_address(link.getpeername()[0])
    except (OSError, ValueError) as error:
        raise SettingError(
            f"no Ray cluster answers at {address!r} ({error}). Give the address that "
            "`ray start --head` printed, or `local` to start one on this machine."
        ) from error


def _task_limit() -> int:
    """Return how many tasks to keep started. A cluster may grow or shrink while it works."""
    import ray

    return TASKS_PER_WORKER * max(int(ray.cluster_resources().get("CPU", 1)), 1)


def _run(version: str, key: str, boxed_job: list[Any], item: Any) -> Any:
    import ray

    if version != __version__:
        raise SettingError(
            f"the node {socket.gethostname()} has spacy_cxg {__version__}, and this machine has "
            f"{version}. Install the same version everywhere."
        )
    if key not in _jobs:
        _jobs.clear()
        _jobs[key] = ray.get(boxed_job[0])
    return _jobs[key](item)
