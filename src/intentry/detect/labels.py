"""The label matrix that every learner takes: a row per utterance, a column per intent."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Labels: TypeAlias = NDArray[np.int8]

YES = 1
UNLABELLED = 0  # nobody has said; never to be read as NO
NO = -1
