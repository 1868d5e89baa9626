"""The models that SCHGN and BC-PMLP are compared with."""
