"""What people call their weights. Names only break ties: behaviour decides."""

import re

BIAS_NAME = re.compile(r"_*(b|b0|w_?0|(.*_)?th(eta)?_?0|.*(bias|intercept|offset|thresh).*)_*", re.IGNORECASE)
WEIGHTS_NAME = re.compile(
    r"(.*[_.:])?(w|ws|weights?|theta|th|coefs?|coefficients?|params?|pocket|best)(_.*|\d)?", re.IGNORECASE
)
BIAS_INPUT_NAME = re.compile("x_?0(_val(ue)?)?", re.IGNORECASE)
LEVEL_NAME = re.compile("thresh|theta", re.IGNORECASE)
POCKET_NAME = re.compile("pocket|best", re.IGNORECASE)
READS_SPARSE = re.compile(r"""(split|find|index|partition)\(b?['"]:['"]\)|load_svmlight_file""")
DATA_OPTION = re.compile("path|file|data|train|test|input|output")
LABELS_FILE = re.compile(r"(label|target|(?<![a-z])y(?![a-z]))\w*\.(dat|txt|csv|npy)\b", re.IGNORECASE)
