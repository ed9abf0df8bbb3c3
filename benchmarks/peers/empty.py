"""The least that a Streamlit app can do: one slider and one chart."""

import plotly.graph_objects as go
import streamlit as st

height = st.sidebar.slider("Height", 0, 100, 50)
st.plotly_chart(go.Figure(go.Bar(y=[height, 50])))
