"""The page that one would write first: cached data, cross-validation and plotly.express."""

import os
import warnings

import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, OrdinalEncoder


@st.cache_data
def load() -> pd.DataFrame:
    return pd.read_csv(os.environ["BENCHMARK_CSV"]).drop(columns="Customer ID")


warnings.filterwarnings("ignore", "Bins whose width")
frame = load()
alpha = st.sidebar.slider("Alpha", 0.1, 10.0, 5.0, 0.1)
encode = make_column_transformer(
    (
        make_pipeline(SimpleImputer(), KBinsDiscretizer(encode="ordinal")),
        make_column_selector(dtype_include="number"),
    ),
    remainder=OrdinalEncoder(encoded_missing_value=9),
)
model = make_pipeline(encode, CategoricalNB(alpha=alpha))
st.metric("Accuracy", cross_val_score(model, frame.drop(columns="Churn"), frame["Churn"]).mean())
st.plotly_chart(px.histogram(frame, "Monthly spend (€)", color="Churn", title=f"Alpha {alpha}"))
