"""How well lips are measured and vowels told apart: ground truth, metrics and intervals."""
