"""Naive Bayes Explorer. Run it with `streamlit run app.py`."""

import streamlit as st

from pages.ui import server

app = st.App("pages/router.py", lifespan=server.lifespan)
