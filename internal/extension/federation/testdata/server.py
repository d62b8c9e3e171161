"""A server on the official Python SDK, written as carelessly as real ones are."""

import sys

from mcp.server.fastmcp import FastMCP, Image

server = FastMCP("python")


@server.tool()
def count(table: str) -> dict[str, int]:
    """Counts rows, and prints to the protocol's own stream meanwhile."""
    sys.stdout.write("counting... ")
    sys.stdout.flush()
    return {table: 4711}


@server.tool()
def draw() -> Image:
    """Returns a picture."""
    return Image(data=b"ABC", format="png")


server.run()
