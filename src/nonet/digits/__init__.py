"""A stand-alone recogniser of handwritten digits, 0 to 9. It needs no PyTorch."""

from nonet.digits.prediction import Outcome, Prediction, predict, predict_files, probabilities

__all__ = ["Outcome", "Prediction", "predict", "predict_files", "probabilities"]
