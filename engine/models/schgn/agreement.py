"""A loss that makes the ingredient attention say something about the user."""

import torch
from torch import Tensor

from engine.models.schgn.attention import ABSENT
from engine.models.schgn.graph import RecipeGraph
from engine.models.schgn.network import Network

SHARPNESS = 0.3  # Sharper weights cost accuracy.


def disagreement(network: Network, graph: RecipeGraph, nodes: Tensor, items: Tensor, users: Tensor) -> Tensor:
    """The cross-entropy of α against how much each ingredient adds to this user's score.

    items [n] and users [n, d] are pairs. The ranking loss alone barely moves α. Only the attention's layers
    learn from this term.
    """
    attention, slots, users = network.attention, graph.slots_for(items), users.detach()
    filled = graph.slots[items, :slots] != network.blank
    with torch.no_grad():
        parts = network.recipe_terms(graph, nodes, items, slots).parts
        adds = (parts[:, :slots] * attention.taste(users)[:, None]).sum(2) * filled
        spread = (adds.square().sum() / filled.sum().clamp(min=1)).sqrt() + 1e-8
        target = (SHARPNESS * adds / spread + ABSENT * ~filled).softmax(1) * filled
    alpha, _ = attention.attend(users[:, None], attention.recipe_terms(parts, filled, graph.present[items]))
    return -(target * (alpha[..., 0] + 1e-8).log()).sum() / len(items)
