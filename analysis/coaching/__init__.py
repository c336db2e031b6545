"""From measurements to coaching: calibration, smoothing, cues, trials and exercises. No clock, no storage."""
