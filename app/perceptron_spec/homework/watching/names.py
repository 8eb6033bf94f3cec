"""What people call their weights. Names only break ties: behaviour decides."""

import re

from perceptron_properties.verdict import Algorithm

_MEAN = "(avg|averaged?|mean|sum|total)"
BIAS_NAME = re.compile(
    rf"_*({_MEAN}_b|b_{_MEAN}|b|b0|w_?0|(.*_)?(th|theta|beta)_?0|.*(bias|bais|intercept|offset|thresh).*)_*"
    r"|vies|sesgo|biais|limiar|umbral|seuil",
    re.IGNORECASE,
)
WEIGHTS_NAME = re.compile(
    r"(.*[_.:])?(w|ws|w(ei|ie)g(ht|th)s?|wts|pesos?|poids|theta|th|beta|coefs?|coefficients?|params?|pocket|best)(_.*|\d)?",
    re.IGNORECASE,
)
THRESHOLD = re.compile("thresh|limiar|umbral|seuil", re.IGNORECASE)
ZERO_INPUT = re.compile(
    r"(?<![a-z])x_?0\w* *(=|to|\.append\()[ \[]*0(?!\.0*[1-9])|\b0 *\* *np\.ones", re.IGNORECASE
)
VOTED = re.compile("(?<!pi)vot", re.IGNORECASE)
OTHER_KIND = re.compile(
    f"pegasos|svm|mlp|kernel|{VOTED.pattern}|margin|aggressive|winnow|mira|regulari[sz]|l2$",
    re.IGNORECASE,
)
SPLITS = re.compile(  # a share of the rows
    r"\b(int|floor|ceil)\(.*(\* *0?\.\d|0?\.\d+ *\*|(?<![a-z])(ratio|percent|frac|split_|test_size))"
    r"|frac *= *0?\."
)
POCKET_NAME = re.compile("pocket|best", re.IGNORECASE)
READS_SPARSE = re.compile(r"""(split|find|index|partition)\(b?['"]:['"]\)|load_svmlight_file""")
LISTS_FILES = re.compile(r"\b(listdir|scandir|iterdir|[ri]?glob|os\.walk)\(")
LABEL_COLUMN = re.compile(r"y|t|.*(class|label|target|species|variety|outcome|output|diagnos|result).*", re.I)
DATA_OPTION = re.compile("path|file|data|train|test|input|output")
NTU_FILE = re.compile(r"hw1.{1,3}(15|18).{1,3}train", re.IGNORECASE)
LABELS_FILE = re.compile(r"(label|target|(?<![a-z])y(?![a-z]))\w*\.(dat|txt|csv|npy)\b", re.IGNORECASE)


def algorithm_named(title: str) -> Algorithm | None:
    """By the last part that says, so `Pocket.pla` is a plain one."""
    for name in reversed(re.split(r"[. ]", title.lower())):
        if "pocket" in name or re.search("(aver|avg)(?!(aged?)?_?(iter|updat|err|time|step|count))", name):
            return "pocket" if "pocket" in name else "averaged"
        if name == "pla":
            break
    return None


def own_name(variable: str) -> str:
    """Without the function or object that holds it."""
    return re.split("[.:]", variable)[-1]
