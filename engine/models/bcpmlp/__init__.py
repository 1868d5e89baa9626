"""BC-PMLP: a source model's vectors, converted for ranking (BC) and fused with a rating predictor (PMLP)."""
