"""The baselines' settings."""

from pydantic import Field

from engine.models.config import Config


class EaseConfig(Config):
    l2: float | None = Field(None, gt=0, description="λ; chosen on valid rows when left out")
