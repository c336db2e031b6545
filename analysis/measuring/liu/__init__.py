"""`liu`: Liu, Feng and Beautemps (2017), "Inner lips feature extraction based on CLNF with hybrid dynamic template for
Cued Speech". Section and equation numbers are theirs, and so is the pixel: 0.5 mm."""
