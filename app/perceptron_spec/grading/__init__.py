"""Grade a class, from a course system's download to its gradebook. See docs/grading.md."""
