"""implicit's cosine item-kNN (K = 100): fit and top 20 for each region, from matrices in memory."""

import sys

import numpy as np
import pandas as pd
from implicit.nearest_neighbours import CosineRecommender
from scipy.sparse import csr_matrix
from timing import timed

matrices = []
for _, rows in pd.read_parquet(sys.argv[1]).groupby("region"):
    cells = pd.factorize(rows["user_id"])[0], pd.factorize(rows["poi_id"])[0]
    matrices.append(csr_matrix((rows["checkins"].to_numpy(float), cells)))

with timed("implicit"):
    for matrix in matrices:
        model = CosineRecommender(K=100)
        model.fit(matrix, show_progress=False)
        model.recommend(np.arange(matrix.shape[0]), matrix, N=20)
