"""Training, tuning and scoring for the stand-alone digit recogniser."""
