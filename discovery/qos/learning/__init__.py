"""Classifiers learned from labels. Only `learners` and `training` need scikit-learn."""
