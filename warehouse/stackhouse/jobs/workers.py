"""Where fits run: in threads or processes on this machine, or on a Dask cluster. Workers never open the database."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from threading import Thread, Timer
from typing import Any, TypeVar

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor
from threadpoolctl import threadpool_limits

from stackhouse.errors import UserError
from stackhouse_ml.recipes.spec import Recipe

Key = TypeVar("Key")
Result = TypeVar("Result")
CONNECT_SECONDS = 30
MOST_THREADS = 2  # about half of a fit holds Python's lock
ONE_THREAD_EACH = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Otherwise glibc hands each large array back to the system, and a quarter of the time goes on page faults.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**26)}
CHUNKS_PER_BATCH = 16
IDLE_SECONDS = 4

_idle: dict[int, ProcessPoolExecutor] = {}  # by number of processes


@contextmanager
def workers(scheduler: str | None, tasks: int, quick: Sequence[Recipe]) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many tasks to keep waiting for it. `quick` recipes, or a lone worker, need no process."""
    width = max(min(tasks, cpu_count()), 1)
    if scheduler is None and (quick or width == 1):
        with ExitStack() as stack:
            # Imports and thread limits belong to the whole process, so they are settled before the tasks begin.
            for recipe in quick:
                from stackhouse_ml.engine.group import one_thread

                stack.enter_context(one_thread(recipe))
            threads = ThreadPoolExecutor(min(width, MOST_THREADS))
            stack.callback(threads.shutdown, wait=False, cancel_futures=True)
            yield threads, tasks if quick else 1
        return
    if scheduler is None:
        # A user's estimator may be on a path that older processes do not know.
        for idle in list(_idle):
            _stop_idle(idle)
        executor = _start_processes(width)
        try:
            yield executor, width
        finally:
            executor.shutdown(kill_workers=True)
        return

    from distributed import Client

    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise UserError(
            f"stackhouse.yml: scheduler: no Dask worker answers at {scheduler} ({error})."
            " Start the cluster, or remove `scheduler` to fit on this machine."
        ) from None
    with client:
        yield client.get_executor(pure=False), sum(client.nthreads().values())


def _start_processes(width: int) -> ProcessPoolExecutor:
    environment = ONE_THREAD_EACH | KEEP_FREED_MEMORY
    return ProcessPoolExecutor(width, initializer=_follow, initargs=[os.getpid()], env=environment)


@contextmanager
def _shared_workers(width: int) -> Iterator[Executor]:
    """Processes take a second to start, so they wait a little for the next dbt model before giving up their memory."""
    if width <= 1:
        with workers(None, 1, []) as (thread, _):
            yield thread
        return
    executor = _idle.pop(width, None) or _start_processes(width)
    try:
        yield executor
    except BaseException:
        executor.shutdown(kill_workers=True)
        raise
    _idle[width] = executor
    timer = Timer(IDLE_SECONDS, _stop_idle, [width])
    timer.daemon = True
    timer.start()


def _stop_idle(width: int) -> None:
    if executor := _idle.pop(width, None):
        executor.shutdown(kill_workers=True)


def in_parallel(
    work: Callable[..., Result], batches: Iterable[Mapping[Key, tuple[Any, ...]]], most_processes: int
) -> Iterator[tuple[Key, Result]]:
    """Calls `work` with each key's arguments. The next batch is loaded while the workers are busy with this one."""
    # The matrices are small, so threads would only wait for one another.
    with threadpool_limits(1), _shared_workers(min(most_processes, cpu_count())) as executor:
        running: Iterable[tuple[Key, Result]] = ()
        for batch in batches:
            results = executor.map(partial(_call, work), batch.values(), chunksize=len(batch) // CHUNKS_PER_BATCH + 1)
            yield from running
            running = zip(list(batch), results, strict=True)
        yield from running


def _call(work: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    return work(*arguments)


def _follow(parent: int) -> None:
    """A worker ends with dbt, however that ends."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    if os.name == "posix":
        Thread(target=watch, daemon=True).start()
