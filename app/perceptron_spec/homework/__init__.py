"""Turn Python that was not written for us into learners. docs/architecture.md shows how the parts fit."""

CHILD = "perceptron_spec.homework.child:main"
