"""sentence-transformers with its defaults. Prints the seconds spent in `encode` alone."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

texts = json.loads(Path(sys.argv[1]).read_text())
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
model.encode(["Warming up."])
start = time.perf_counter()
vectors = model.encode(texts)
print(time.perf_counter() - start)
np.save(sys.argv[2], vectors)
