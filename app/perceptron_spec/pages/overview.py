"""The instructor's page: who needs a look, the spread of scores, and the commonest faults."""

import statistics
from collections import Counter
from collections.abc import Sequence

from perceptron_spec.grading.gradebook import Row
from perceptron_spec.grading.scoring import figure

from .render import render

BANDS = 10


def class_page(
    title: str, rows: Sequence[Row], possible: float, warnings: Sequence[str], release: str, seed: int
) -> str:
    scores = [row.score for row in rows if row.score is not None]
    # Full marks have a band of their own, after the others.
    counts = Counter(min(int(BANDS * score / possible + 1e-9), BANDS) for score in scores)
    faults: dict[str, list[Row]] = {}
    for row in rows:
        for fault in row.faults:
            faults.setdefault(fault, []).append(row)
    return render(
        "overview.html",
        title=title,
        rows=rows,
        possible=possible,
        warnings=warnings,
        release=release,
        seed=seed,
        verdicts=Counter(row.verdict for row in rows),
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        bands=[(figure(possible * band / BANDS), counts[band]) for band in range(BANDS + 1)],
        tallest=max(counts.values(), default=1),
        faults=sorted(faults.items(), key=lambda item: -len(item[1])),
        unseen=Counter(law for row in rows if row.score is not None for law in row.unseen).most_common(),
        figure=figure,
    )
