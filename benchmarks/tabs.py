"""A tab that speaks Streamlit's protocol directly: thirty browsers would time the browsers."""

import asyncio
import http.client
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

WITHOUT_XSRF = "--server.enableXsrfProtection=false"  # these tabs keep no cookies


@dataclass
class Tab:
    url: str
    socket: Any
    path: str = ""
    address: str = ""
    session: str = ""
    elements: list[Any] = field(default_factory=list)

    @property
    def errors(self) -> list[str]:
        return [
            element.exception.type or element.alert.body.replace("\\", "")
            for element in self.elements
            if element.HasField("exception") or element.alert.format == element.alert.ERROR
        ]

    def widget(self, kind: str, label: str = "") -> Any:
        widgets = (getattr(element, kind) for element in self.elements if element.HasField(kind))
        return next(widget for widget in widgets if widget.label.startswith(label))

    async def ask(self, *moved: WidgetState) -> None:
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.path, self.address
        request.rerun_script.widget_states.widgets.extend(moved)
        await self.socket.send(request.SerializeToString())

    async def run(self, *moved: WidgetState) -> None:
        """Ask for the page, and wait until it is drawn."""
        await self.ask(*moved)
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv())
            if reply.HasField("new_session"):
                self.session, self.elements = reply.new_session.initialize.session_id, []
            elif reply.HasField("page_info_changed"):
                self.address = reply.page_info_changed.query_string
            elif reply.HasField("delta"):
                self.elements.append(reply.delta.new_element)
            elif reply.HasField("script_finished") and (
                reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return

    async def go(self, path: str) -> None:
        self.path = path
        await self.run()

    async def send_file(self, name: str, data: bytes) -> WidgetState:
        """Give the server a file, and return the uploader's state that announces it."""
        file_id = uuid.uuid4().hex
        about = f'Content-Disposition: form-data; name="file"; filename="{name}"'
        parts = [f"--{file_id}\r\n{about}\r\n\r\n".encode(), data, f"\r\n--{file_id}--".encode()]
        await asyncio.to_thread(self._put, file_id, parts)
        state = WidgetState(id=self.widget("file_uploader").id)
        state.file_uploader_state_value.uploaded_file_info.add(name=name, file_id=file_id)
        return state

    async def upload(self, data: bytes, name: str = "data.csv") -> None:
        await self.go("data")
        await self.run(await self.send_file(name, data))

    def _put(self, file_id: str, parts: Sequence[bytes]) -> None:
        headers = {
            "Content-Type": f"multipart/form-data; boundary={file_id}",
            "Content-Length": str(sum(map(len, parts))),
        }
        server = http.client.HTTPConnection(urlsplit(self.url).netloc)
        server.request("PUT", f"/_stcore/upload_file/{self.session}/{file_id}", parts, headers)
        assert server.getresponse().status == 204
        server.close()


@asynccontextmanager
async def tab(url: str, path: str = "", address: str = "") -> AsyncIterator[Tab]:
    stream = f"ws{url.removeprefix('http')}/_stcore/stream"
    async with connect(
        stream, max_size=None, max_queue=None, proxy=None, ping_interval=None, open_timeout=90
    ) as socket:
        yield Tab(url, socket, path, address)
