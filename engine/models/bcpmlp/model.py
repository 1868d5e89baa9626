"""BC-PMLP's pipeline: source model, transfer, BC, PMLP and fusion."""

import torch
from torch import Tensor

from engine.data.dataset import Dataset
from engine.models.base import Model
from engine.models.batches import Histories
from engine.models.bcpmlp.config import PAPER_ALPHA, BcPmlpConfig, NcfConfig
from engine.models.bcpmlp.converter import Converter, ListwiseConverter
from engine.models.bcpmlp.ncf import Ncf
from engine.models.bcpmlp.pmlp import Pmlp, Predict
from engine.models.bcpmlp.ratings import Ratings
from engine.models.bcpmlp.scorer import FusedScorer
from engine.models.bcpmlp.svdpp import SvdPlusPlus
from engine.models.sparse import Rows
from engine.models.trainer import Trainer


class BcPmlp(Model[BcPmlpConfig]):
    """The source model is needed only while training, so the checkpoint leaves it out."""

    chosen_percent: Tensor

    def __init__(self, data: Dataset, config: BcPmlpConfig) -> None:
        super().__init__(data, config)
        self.rows, self.ratings = Rows(data.train), Ratings(data)
        self.listwise = config.objective == "listwise"
        self.converter = (ListwiseConverter if self.listwise else Converter)(data, config, self.rows)
        self.pmlp = None if "pmlp" in config.without else Pmlp(data, config, self.rows, self.ratings)
        # An integer, which a checkpoint in half precision leaves as it is.
        self.register_buffer("chosen_percent", torch.tensor(round(100 * PAPER_ALPHA)))
        if not data.has_ratings and config.source == "ncf":
            self.notes.append("This data set has no ratings, so the source model is NCF and not SVD++.")

    @property
    def alpha(self) -> float:
        if self.pmlp is None:
            return 1.0
        return int(self.chosen_percent) / 100 if self.config.alpha is None else self.config.alpha

    def set_knob(self, chosen: float | None) -> float:
        if chosen is not None:
            self.chosen_percent.fill_(round(100 * chosen))
        return self.alpha

    def fit(self, trainer: Trainer) -> None:
        transfer = "transfer" not in self.config.without
        if transfer or self.pmlp is not None:
            source, predict = self._fit_source(trainer)
        if transfer:
            vectors = source.transferred(history=self.listwise)
            self.converter.factors.start_from(*vectors)
            if self.pmlp is not None:
                self.pmlp.factors.start_from(*vectors)
        self.converter.fit(trainer)
        if self.pmlp is not None:
            self.pmlp.fit(trainer, predict)
        self.set_knob(trainer.decisions.get(self.config.abilities.knob or ""))

    def scorer(self) -> FusedScorer:
        return FusedScorer(self, self.converter, self.pmlp, self.alpha)

    def _fit_source(self, trainer: Trainer) -> tuple[SvdPlusPlus | Ncf, Predict]:
        config, ratings = self.config, self.ratings
        if config.source == "svdpp":
            svdpp = SvdPlusPlus(self.data, config, self.rows, ratings).to(self.device)
            svdpp.fit(trainer)
            return svdpp, svdpp.predict
        ncf = Ncf(self.data, NcfConfig(width=config.factors, epochs=config.source_epochs)).to(self.device)
        ncf.fit(trainer)

        def predict(histories: Histories, position: Tensor, items: Tensor) -> Tensor:
            """NCF gives a chance, which is stretched over the rating scale."""
            logits, _ = ncf(histories.users[position], items)
            return ratings.low + (ratings.high - ratings.low) * logits.sigmoid()

        return ncf, predict
