"""Reliable negatives, verifiers, boosting, calibration, rejection and metrics. Arrays in, arrays out."""
