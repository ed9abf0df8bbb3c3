"""Naive Bayes beside logistic regression, a tree and KNN. These modules load scikit-learn."""
