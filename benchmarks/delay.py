"""A relay on loopback that puts a database further away."""

import asyncio
import multiprocessing
from contextlib import contextmanager, suppress

from psycopg.conninfo import conninfo_to_dict

from figures import require


@contextmanager
def delayed(url, seconds):
    """Gives a URL of the same database, to which each round trip takes this much longer. The relay is a process."""
    context, given = multiprocessing.get_context("spawn"), conninfo_to_dict(url)
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(given["host"], int(given["port"]), seconds, theirs), daemon=True)
    process.start()
    try:
        require(ours.poll(60), "The relay did not start.")
        yield url.replace(f":{given['port']}/", f":{ours.recv()}/")
    finally:
        process.kill()
        process.join()


def _run(*arguments):
    asyncio.run(_serve(*arguments))


async def _serve(host, port, seconds, pipe):
    async def carry(reader, writer, delay):
        with suppress(OSError):
            while data := await reader.read(1 << 20):
                asyncio.get_running_loop().call_later(delay, writer.write, data)
        writer.close()

    async def relay(from_client, to_client):
        from_server, to_server = await asyncio.open_connection(host, port)
        await asyncio.gather(carry(from_client, to_server, seconds), carry(from_server, to_client, 0))

    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    pipe.send(server.sockets[0].getsockname()[1])
    await server.serve_forever()
