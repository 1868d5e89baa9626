"""The Recipe page: the whole catalogue's exposure, and one dish's."""
