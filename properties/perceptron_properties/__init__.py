"""The laws of the perceptron, the cases that they are tried on, and the faults that break them.

`strategies` is the public face for Hypothesis. `judge` runs the `laws` on any learner.
"""
