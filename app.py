"""Naive Bayes Explorer. Run it with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages.ui import server

app = st.App(
    "pages/router.py", lifespan=server.lifespan, middleware=[Middleware(server.after_imports)]
)
