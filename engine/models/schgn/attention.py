"""From a user's vector and a recipe's components to a score: Eq. 8 to 12.

Shapes: n recipes, l ingredient slots, b users per recipe, d the embedding size, a the attention width.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

ABSENT = -1e4  # A logit whose softmax weight is exactly 0, and which, unlike −inf, cannot make a NaN.


class RecipeTerms(NamedTuple):
    """All that does not depend on the user, computed once per recipe. Keys are doubled: see `_additive`."""

    parts: Tensor  # [n, l + 3, d]: the ingredients, then ê_i, p_i and e_c.
    ingredient_keys: Tensor  # [n, l, a]: W_1v p + W_1g e + b_1.
    component_keys: Tensor  # [n, l + 3, a]: W_2q q + b_2 of each part.
    ingredient_mask: Tensor  # [n, l, 1]: 0 or ABSENT.
    component_mask: Tensor  # [n, 4, 1]

    def take(self, index: Tensor | slice) -> "RecipeTerms":
        return RecipeTerms(*(term[index] for term in self))

    def weighted(self, alpha: Tensor, beta: Tensor) -> Tensor:
        """ẽ_i of Eq. 9 and 11: [n, b, d]."""
        return torch.cat([alpha * beta[:, :1], beta[:, 1:]], dim=1).mT @ self.parts


class Attended(NamedTuple):
    score: Tensor  # [n, b]
    ingredients: Tensor  # [n, l, b]: α of Eq. 8.
    components: Tensor  # [n, 4, b]: β of Eq. 10, in the order of COMPONENTS.
    hidden: Tensor  # [n, b, units]: Eq. 12's layer, after its ReLU.


class Attention(nn.Module):
    def __init__(self, width: int, attention_width: int, prediction_width: int) -> None:
        super().__init__()
        self.w1u, self.w1v, self.w2u = (nn.Linear(width, attention_width, bias=False) for _ in range(3))
        self.w1g, self.w2q = (nn.Linear(width, attention_width) for _ in range(2))
        self.h1, self.h2 = (nn.Linear(attention_width, 1, bias=False) for _ in range(2))
        self.w3 = nn.Linear(3 * width, prediction_width)
        self.h3 = nn.Linear(prediction_width, 1, bias=False)

    def recipe_terms(self, parts: Tensor, filled: Tensor, present: Tensor) -> RecipeTerms:
        """parts as in RecipeTerms; which slots are `filled` [n, l] and which components `present` [n, 4]."""
        ingredient_keys = self.w1v(parts[:, -2:-1]) + self.w1g(parts[:, :-3])
        masks = ((~mask[..., None]).to(parts.dtype) * ABSENT for mask in (filled, present))
        return RecipeTerms(parts, 2 * ingredient_keys, 2 * self.w2q(parts), *masks)

    def forward(self, users: Tensor, recipes: RecipeTerms) -> Attended:
        """users: ê_u as [1, b, d] if every recipe meets the same users, else [n, b, d]."""
        alpha, beta = self.attend(users, recipes)
        recipe = recipes.weighted(alpha, beta)
        of_user, of_recipe, of_product = self.w3.weight.chunk(3, dim=1)  # Eq. 12, without the concatenation.
        hidden = F.linear(recipe, of_recipe) + F.linear(users * recipe, of_product)
        hidden = hidden.add_(F.linear(users, of_user, self.w3.bias)).relu_()
        return Attended(hidden @ self.h3.weight[0], alpha, beta, hidden)

    def attend(self, users: Tensor, recipes: RecipeTerms) -> tuple[Tensor, Tensor]:
        """α and β."""
        keys, query = recipes.component_keys, self.w2u(users)[:, None]
        logits = _additive(self.h1, self.w1u(users)[:, None], recipes.ingredient_keys[:, :, None])
        alpha = (logits + recipes.ingredient_mask).softmax(1)  # Eq. 8: [n, l, b]

        # The weights sum to 1, so the key of ê_g (Eq. 9) is the weighted sum of its ingredients' keys.
        fused_key = (alpha.mT @ keys[:, :-3])[:, None]
        logits = torch.cat([_additive(self.h2, query, key) for key in (fused_key, keys[:, -3:, None])], dim=1)
        return alpha, (logits + recipes.component_mask).softmax(1)  # Eq. 10: [n, 4, b]

    def parts(self, user: Tensor, recipes: RecipeTerms, attended: Attended) -> dict[str, Tensor]:
        """One user's scores in parts, each [n]. user: [d], and `attended` is theirs (b = 1).

        With its ReLUs fixed as this pair set them, Eq. 12 is linear in ẽ_i, so each component has an exact
        share. The recipe's own node mixes its id with its attributes, and stays in the rest, "model".
        """
        _, of_recipe, of_product = self.w3.weight.chunk(3, dim=1)
        slope = ((attended.hidden[:, 0] > 0) * self.h3.weight) @ (of_recipe + of_product * user)  # [n, d]
        values = (recipes.parts @ slope[..., None])[..., 0]
        alpha, beta = attended.ingredients[..., 0], attended.components[..., 0]
        parts = {
            "ingredients": beta[:, 0] * (alpha * values[:, :-3]).sum(1),
            "calories": beta[:, 3] * values[:, -1],
            "picture": beta[:, 2] * values[:, -2],
        }
        return parts | {"model": attended.score[:, 0] - sum(parts.values())}


def _additive(h: nn.Linear, queries: Tensor, keys: Tensor) -> Tensor:
    """h · tanh(keys / 2 + queries), plus a constant that the softmax ignores.

    tanh x = 2σ(2x) − 1, and on a CPU torch's σ is several times quicker than its tanh.
    """
    return (keys + 2 * queries).sigmoid_() @ (2 * h.weight[0])
