"""The WebSocket on which a browser sends what the hand did, and gets the next frame."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError
from pydantic_core import to_json
from starlette import status
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect
from streamlit import config, url_util
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

if TYPE_CHECKING:
    from nbcore.live.picture import Node
    from pages.ui.live.channel import Channel, Request

MOST_BYTES = 32_768
GONE = 4404  # the browser then reruns the page, which makes the picture afresh
_SECONDS_TO_SPEAK, _SECONDS_TO_RETURN = 10, 5
# Threads waste time on passing the interpreter around, so frames that are always short share one.
# A dial's frame grows with its data set, and a slow one must not hold up the other visitors.
_one_painter, _painters = (ThreadPoolExecutor(n, thread_name_prefix="live") for n in (1, 3))


def path() -> str:
    return url_util.make_url_path(config.get_option("server.baseUrlPath") or "", "api/live")


def pictures() -> WebSocketRoute:
    return WebSocketRoute(path(), _serve)


async def _serve(browser: WebSocket) -> None:
    # Streamlit's own test, which it applies to its own socket only.
    if not _is_origin_allowed(browser.headers.get("origin"), browser.headers.get("host")):
        await browser.close(status.WS_1008_POLICY_VIOLATION)
        return
    _tune(browser)
    await browser.accept()
    with suppress(WebSocketDisconnect):
        try:
            await _converse(browser)
        except (ValidationError, TimeoutError):
            await browser.close(status.WS_1008_POLICY_VIOLATION)
        else:
            await browser.close(GONE)


async def _converse(browser: WebSocket) -> None:
    """Answer one request at a time, until the picture is gone."""
    # Not at the top, as the server should listen before it loads the core.
    from nbcore.live.dial import Dial
    from pages.ui.live.channel import OPEN, Request

    async def listen() -> Request:
        message = await browser.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        text = message.get("text") or ""
        return Request.model_validate_json(text if len(text) <= MOST_BYTES else "")

    request = await asyncio.wait_for(listen(), _SECONDS_TO_SPEAK)
    if (channel := OPEN.get(request.token)) is None:
        return
    loop, shown = asyncio.get_running_loop(), None
    channel.browser = browser
    try:
        while channel.browser is browser:
            pool = _painters if isinstance(channel.live, Dial) else _one_painter
            if not (frame := await loop.run_in_executor(pool, _frame, channel, request, shown)):
                return
            shown, reply = frame
            await browser.send_text(reply)
            request = await listen()
    finally:
        if channel.browser is browser:
            channel.browser = None
            loop.call_later(_SECONDS_TO_RETURN, channel.rest, channel.runs)


def _frame(
    channel: "Channel", request: "Request", shown: "Node | None"
) -> "tuple[Node, str] | None":
    from nbcore.live.picture import changes

    if (answer := channel.answer(request)) is None:
        return None
    picture, orders = answer
    reply = to_json({"picture": changes(shown, picture), **orders}, inf_nan_mode="null")
    return picture, reply.decode()


def _tune(browser: WebSocket) -> None:
    """Refuse a large message before it is read, and send small ones at once.

    Streamlit allows 200 MB, and opens its port in a way that leaves TCP_NODELAY off, so that
    a reply can wait 40 ms. Other servers than uvicorn keep their own settings.
    """
    with suppress(AttributeError, OSError):
        connection: Any = browser._receive.__self__  # type: ignore[attr-defined]
        connection.conn.max_message_size = MOST_BYTES
        connection.transport.get_extra_info("socket").setsockopt(
            socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
        )
