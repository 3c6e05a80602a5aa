"""Fitted models as plain arrays, which outlive the scikit-learn that fitted them.

`conversion.to_step` turns a fitted estimator into a `steps.Step`, which predicts, and
`archive.write` and `archive.read` keep one in a zip file.
"""
