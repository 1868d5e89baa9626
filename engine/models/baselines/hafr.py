"""HAFR (Gao et al., 2019) and Cal-HAFR: SCHGN's attention, without its graph or its self-supervision."""

from engine.data.dataset import Dataset
from engine.models.baselines.needs import Needs
from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.model import Schgn


class Hafr(Schgn):
    needs = Needs("HAFR", {"ingredients": "mfbpr"})

    @classmethod
    def check(cls, data: Dataset, config: SchgnConfig) -> None:
        cls.needs.check(data, config.width)
        super().check(data, config)


class CalHafr(Hafr):
    needs = Needs("Cal-HAFR", {"ingredients": "mfbpr", "calories": "hafr"})
