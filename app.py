"""Naive Bayes Explorer. Run it with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages.ui import cookie, server
from pages.ui.live import route

app = st.App(
    "pages/router.py",
    lifespan=server.lifespan,
    routes=[route.pictures()],
    middleware=[
        Middleware(server.after_imports),
        Middleware(server.upload_by_upload),
        Middleware(cookie.handing_out),
    ],
)
