"""The token that ties work to a browser: a cookie that scripts cannot read, for one browser run."""

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config

NAME = "nb_explorer"
_TOKEN = re.compile(r"[\w-]{43}")  # 256 random bits


def token(cookies: Mapping[str, str]) -> str | None:
    value = cookies.get(NAME)
    return value if isinstance(value, str) and _TOKEN.fullmatch(value) else None


def handing_out(app: ASGIApp) -> ASGIApp:
    """Give a token with the page to a browser that has none."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_token(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("set-cookie", _new_cookie(HTTPConnection(scope)))
                headers["cache-control"] = "private, no-cache"  # a proxy must not pass it on
            await send(message)

        await app(scope, receive, with_token if _needs_one(scope) else send)

    return serve


def _needs_one(scope: Scope) -> bool:
    if scope["type"] != "http":
        return False
    request = HTTPConnection(scope)
    return "text/html" in request.headers.get("accept", "") and not token(request.cookies)


def _new_cookie(request: HTTPConnection) -> str:
    path = config.get_option("server.baseUrlPath").strip("/")
    is_secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
    secure = "; Secure" if is_secure else ""
    return f"{NAME}={secrets.token_urlsafe(32)}; Path=/{path}; HttpOnly; SameSite=Lax{secure}"
