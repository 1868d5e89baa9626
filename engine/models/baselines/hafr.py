"""HAFR (Gao et al., 2019) and Cal-HAFR: SCHGN's attention, without its graph or its self-supervision."""

from engine.data.dataset import Dataset
from engine.models.baselines.needs import require_content
from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.model import Schgn


class Hafr(Schgn):
    @classmethod
    def check(cls, data: Dataset, config: SchgnConfig) -> None:
        require_content(data, "HAFR", "ingredients", "mfbpr")
        super().check(data, config)


class CalHafr(Schgn):
    @classmethod
    def check(cls, data: Dataset, config: SchgnConfig) -> None:
        require_content(data, "Cal-HAFR", "ingredients", "mfbpr")
        require_content(data, "Cal-HAFR", "calories", "hafr")
        super().check(data, config)
