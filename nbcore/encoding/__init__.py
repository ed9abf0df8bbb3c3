"""Typed columns to the arrays that likelihoods count."""
