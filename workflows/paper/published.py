"""Published figures, mostly of Waszczuk et al. (2019), as cells of our tables."""

# The best macro-averaged MWE-based F of the shared task's edition 1.1 (SHOMA).
SHARED_TASK_BEST = "58.09"
# MWE-based / token-based F on test: DE, FR, PL and their average.
OVERALL = {
    "ATILF": ["51.1 / 52.2", "67.3 / 72.2", "69.0 / 69.4", "62.8 / 65.1"],
    "Local": ["35.5 / 48.4", "57.7 / 67.5", "66.5 / 67.9", "54.0 / 61.8"],
    "Global": ["54.2 / 55.4", "66.9 / 70.3", "73.4 / 73.9", "65.0 / 66.8"],
}
OVERALL_DEV = {"Global": ["56.2 / 57.7", "77.2 / 79.5", "71.8 / 73.7", "68.5 / 70.5"]}
PHENOMENA = (
    *("Continuous", "Discontinuous", "Multi-token", "Single-token"),
    *("Seen-in-train", "Unseen-in-train", "Variant-of-train", "Identical-to-train"),
)
BY_PHENOMENON = {
    "ATILF": [72.2, 44.8, 60.3, 69.1, 82.2, 18.9, 71.9, 92.7],
    "Local": [56.7, 48.0, 56.4, 0.0, 72.3, 29.6, 68.1, 75.9],
    "Global": [72.6, 53.3, 62.7, 69.9, 81.7, 32.3, 74.1, 89.2],
}
# ATILF, Local and Global.
BY_CATEGORY = {
    ("DE", "VID"): [39.3, 33.7, 35.6],
    ("DE", "LVC.full"): [19.2, 21.9, 23.0],
    ("DE", "VPC.full"): [64.6, 40.3, 72.4],
    ("DE", "IRV"): [28.6, 30.8, 32.8],
    ("FR", "VID"): [64.5, 51.1, 66.1],
    ("FR", "LVC.full"): [60.9, 53.3, 61.3],
    ("FR", "IRV"): [73.5, 75.9, 78.5],
    ("PL", "VID"): [46.7, 13.0, 35.5],
    ("PL", "LVC.full"): [50.8, 64.9, 65.6],
    ("PL", "IRV"): [86.1, 85.7, 87.3],
    ("PL", "IAV"): [60.0, 0.0, 69.6],
}
# Trained on train and dev. MWE-based F on all / discontinuous expressions of test: DE and FR.
ON_TRAIN_AND_DEV = {
    "H-combined": ["59.3 / 55.0", "71.0 / 63.9"],
    "Global": ["58.1 / 47.5", "68.6 / 58.2"],
}
# The same measures on dev, trained on train.
DISCONTINUOUS_DEV = {
    "H-combined": ["60.7 / 57.5", "76.6 / 67.2"],
    "Global": ["56.2 / 51.5", "77.2 / 64.8"],
}
