import asyncio
import signal
import threading

import pytest

from tedder.core.async_bridge import Batcher, wait_for


def test_ctrl_c_in_a_notebook_stops_the_work():
    ends = []

    async def work():
        try:
            await asyncio.sleep(0.2)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            await asyncio.sleep(20)
        except asyncio.CancelledError:
            ends.append("cancelled")
            raise

    async def cell():
        assert wait_for(asyncio.sleep(0, "done")) == "done"
        with pytest.raises(KeyboardInterrupt):
            wait_for(work())

    before, loop = signal.signal(signal.SIGINT, signal.default_int_handler), asyncio.new_event_loop()
    try:
        loop.run_until_complete(cell())
    finally:
        signal.signal(signal.SIGINT, before)
        loop.close()
    assert ends == ["cancelled"]


def test_what_arrives_together_is_handled_together():
    batches = []

    async def many():
        batcher = Batcher(lambda items: batches.append(items) or [2 * item for item in items])
        return await asyncio.gather(*map(batcher.submit, range(5)))

    assert (wait_for(many()), batches) == ([0, 2, 4, 6, 8], [[0, 1, 2, 3, 4]])
