import io
import zipfile

import pytest

from perceptron_properties.verdict import LawResult, LearnerResult, Verdict


@pytest.fixture(scope="session")
def zipped():
    def zipped(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return zipped


@pytest.fixture(scope="session")
def lay_out():
    def lay_out(folder, files):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if name.endswith("/"):
                (folder / name).mkdir(exist_ok=True)
            else:
                (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return lay_out


@pytest.fixture(scope="session")
def verdict_of():
    """A verdict from each learner's laws, as in verdict_of(pla={"converges": "broken"})."""

    def verdict_of(moved=True, **algorithms):
        learners, laws = [], []
        for name, statuses in algorithms.items():
            found = set(statuses.values())
            outcome = "fail" if "broken" in found else "pass" if "holds" in found else "undecided"
            learners.append(LearnerResult(name, name, outcome, f"{name} is a {outcome}", {}, 9, moved))
            for law, status in statuses.items():
                diagnosis = "it forgets the label" if status == "broken" else None
                laws.append(LawResult(law, status, 9, name, name, "A law.", diagnosis=diagnosis))
        worst = min(learners, key=lambda one: ["fail", "undecided", "pass"].index(one.verdict))
        return Verdict(worst.verdict, worst.reason, "hw.py", learners=learners, laws=laws, source="pass")

    return verdict_of
