"""The values that the MHVG paper prints, to three decimals, with the misprint in Table 4."""

import pandas as pd

from tsvista.simulate.benchmark import PROCESSES

_MEANS = {
    "ch0__mean_degree": (0.805, 0.802, 0.790, 0.561, 0.540, 0.542),
    "ch1__mean_degree": (0.756, 0.752, 0.759, 0.601, 0.554, 0.505),
    "ch0__ch1__inter_mean_degree": (0.615, 0.940, 0.615, 0.683, 0.102, 0.146),
    "ch0__path_length": (0.044, 0.045, 0.058, 0.449, 0.380, 0.390),
    "ch1__path_length": (0.049, 0.050, 0.056, 0.328, 0.325, 0.385),
    "ch0__ch1__inter_path_length": (0.012, 0.007, 0.009, 0.011, 0.252, 0.232),
    "ch0__n_communities": (0.265, 0.260, 0.342, 0.791, 0.239, 0.234),
    "ch1__n_communities": (0.312, 0.310, 0.338, 0.700, 0.282, 0.300),
    "ch0__ch1__inter_n_communities": (0.206, 0.126, 0.211, 0.195, 0.696, 0.670),
    "ch0__modularity": (0.150, 0.150, 0.287, 0.893, 0.185, 0.179),
    "ch1__modularity": (0.207, 0.196, 0.277, 0.857, 0.207, 0.212),
    "ch0__ch1__inter_modularity": (0.319, 0.181, 0.308, 0.263, 0.669, 0.626),
    "ch0__ch1__all_mean_degree": (0.617, 0.940, 0.616, 0.682, 0.104, 0.147),
    "ch0__ch1__all_path_length": (0.042, 0.051, 0.054, 0.457, 0.297, 0.388),
    "ch0__ch1__all_n_communities": (0.237, 0.382, 0.305, 0.457, 0.310, 0.431),
    "ch0__ch1__all_modularity": (0.338, 0.507, 0.413, 0.842, 0.206, 0.395),
    "ch0__ch1__ratio_degree": (0.586, 0.942, 0.565, 0.574, 0.103, 0.149),
    "ch1__ch0__ratio_degree": (0.582, 0.931, 0.571, 0.579, 0.097, 0.145),
    "ch0__ch1__intra_jsd": (0.170, 0.166, 0.207, 0.682, 0.154, 0.149),
    "ch0__ch1__inter_jsd": (0.034, 0.061, 0.034, 0.120, 0.085, 0.114),
    "ch0__ch1__all_jsd": (0.090, 0.244, 0.096, 0.314, 0.075, 0.137),
}
_DEVIATIONS = {
    "ch0__mean_degree": (0.081, 0.083, 0.079, 0.121, 0.159, 0.184),
    "ch1__mean_degree": (0.077, 0.080, 0.090, 0.108, 0.140, 0.186),
    "ch0__ch1__inter_mean_degree": (0.033, 0.078, 0.033, 0.092, 0.135, 0.174),
    "ch0__path_length": (0.019, 0.022, 0.022, 0.050, 0.136, 0.138),
    "ch1__path_length": (0.023, 0.022, 0.025, 0.039, 0.097, 0.149),
    "ch0__ch1__inter_path_length": (0.024, 0.015, 0.016, 0.025, 0.188, 0.217),
    "ch0__n_communities": (0.083, 0.084, 0.093, 0.104, 0.104, 0.103),
    "ch1__n_communities": (0.083, 0.090, 0.100, 0.121, 0.083, 0.105),
    "ch0__ch1__inter_n_communities": (0.064, 0.080, 0.062, 0.069, 0.212, 0.220),
    "ch0__modularity": (0.055, 0.051, 0.058, 0.046, 0.057, 0.065),
    "ch1__modularity": (0.056, 0.062, 0.062, 0.064, 0.081, 0.065),
    "ch0__ch1__inter_modularity": (0.093, 0.141, 0.099, 0.103, 0.210, 0.240),
    "ch0__ch1__all_mean_degree": (0.033, 0.078, 0.033, 0.092, 0.134, 0.173),
    "ch0__ch1__all_path_length": (0.018, 0.018, 0.022, 0.050, 0.065, 0.120),
    "ch0__ch1__all_n_communities": (0.107, 0.087, 0.107, 0.127, 0.108, 0.118),
    "ch0__ch1__all_modularity": (0.052, 0.064, 0.049, 0.057, 0.076, 0.088),
    "ch0__ch1__ratio_degree": (0.028, 0.071, 0.032, 0.106, 0.136, 0.179),
    "ch1__ch0__ratio_degree": (0.037, 0.084, 0.034, 0.091, 0.127, 0.170),
    "ch0__ch1__intra_jsd": (0.071, 0.079, 0.074, 0.128, 0.065, 0.077),
    "ch0__ch1__inter_jsd": (0.035, 0.076, 0.041, 0.148, 0.110, 0.161),
    "ch0__ch1__all_jsd": (0.047, 0.236, 0.051, 0.225, 0.065, 0.172),
}
_SCORES = {
    "intra": (0.522, 0.614, 0.289),
    "inter": (0.294, 0.418, 0.508),
    "all-layer": (0.667, 0.725, 0.505),
    "relational": (0.575, 0.646, 0.622),
    "all 21": (0.629, 0.713, 0.452),
}

MEANS = pd.DataFrame.from_dict(_MEANS, "index", columns=list(PROCESSES))
"""Tables 3 and 4: each min-max scaled feature's mean, for each process."""
DEVIATIONS = pd.DataFrame.from_dict(_DEVIATIONS, "index", columns=list(PROCESSES))
TABLE_3, TABLE_4 = MEANS.index[:12], MEANS.index[12:]
SCORES = pd.DataFrame.from_dict(_SCORES, "index", columns=["ARI", "NMI", "silhouette"])
"""Table 5: k-means at k = 6 on each group of features."""
VARIANCE_IN_TWO_COMPONENTS = 0.838
