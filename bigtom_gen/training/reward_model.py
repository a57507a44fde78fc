"""The small reward model: linear heads on a frozen sentence encoder, for the partner's states and for a reply."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from pydantic import BaseModel, ConfigDict
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.extras import missing_extra
from bigtom_gen.core.files import read_manifest, release, write_bytes, write_lines
from bigtom_gen.training.dialogues import TOP, Label, States, Turn

FORMAT = 1
MANIFEST, WEIGHTS = "reward.json", "weights.npz"
# The penalties of the two heads, and the folds in which training turns get states from heads that have not seen them.
RIDGE, DECAY, INNER_FOLDS = 1.0, 0.001, 4
# Cosines vary little, and would otherwise be held down more by the penalty than the many parts of a vector are.
COSINE_SCALE = 4.0


class Manifest(BaseModel):
    model_config = ConfigDict(extra="allow")

    format: int = FORMAT
    release: str = release()


@dataclass(frozen=True)
class Examples:
    """Vectors by turn: of the contexts, of the labeller's states, and of the good reply and the hard negative."""

    contexts: np.ndarray
    states: np.ndarray
    replies: np.ndarray
    scores: np.ndarray
    situations: np.ndarray

    @classmethod
    def of(cls, turns: Sequence[Turn], labels: Sequence[Label], situations: Sequence[str]) -> "Examples":
        return cls(
            _contexts(turns),
            _vectors([[getattr(label, name) for name in States.model_fields] for label in labels]),
            _vectors([[label.good_reply, label.hard_negative] for label in labels]),
            np.array([[label.good_score, label.negative_score] for label in labels]) / TOP,
            np.array(situations),
        )

    def __getitem__(self, chosen: np.ndarray) -> "Examples":
        return Examples(*(part[chosen] for part in vars(self).values()))

    def folds(self, count: int) -> list[np.ndarray]:
        """No situation is in two."""
        places = np.unique(self.situations, return_inverse=True)[1] % count
        return [places == fold for fold in np.unique(places)]


@dataclass(frozen=True)
class RewardModel:
    """A state head without columns gives the same model without mental states."""

    state_head: np.ndarray
    reply_head: np.ndarray

    def score(self, turns: Sequence[Turn], said: Sequence[str]) -> list[float]:
        return list(map(float, expit(self.logits(_contexts(turns), _vectors([[text] for text in said]))[:, 0])))

    def logits(self, contexts: np.ndarray, replies: np.ndarray) -> np.ndarray:
        return np.asarray(_features(contexts, _inferred(self.state_head, contexts), replies) @ self.reply_head)

    def save(self, folder: Path, **facts: Any) -> None:
        np.savez_compressed(packed := BytesIO(), **vars(self))
        write_bytes(folder / WEIGHTS, [packed.getvalue()])
        write_lines(folder / MANIFEST, [Manifest(**facts).model_dump_json(indent=2)])


def check_encoder() -> None:
    """Fail before any label is paid for."""
    _vectors([[""]])


def load_reward_model(folder: Path) -> RewardModel:
    read_manifest(folder / MANIFEST, Manifest, FORMAT)
    try:
        with np.load(folder / WEIGHTS) as weights:
            return RewardModel(weights["state_head"], weights["reply_head"])
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        raise InputError(f"{folder / WEIGHTS} is missing or damaged. Run `bigtom reward` again.") from None


def fit_reward_model(examples: Examples, *, with_states: bool = True) -> RewardModel:
    """A pairwise loss plus regression. Two easy negatives join each hard one, since a weak policy makes such replies:
    the partner's own words again, and the good reply of another situation."""
    states = examples.states if with_states else examples.states[:, :0]
    inferred = np.zeros(states.shape)
    for fold in examples.folds(INNER_FOLDS):
        inferred[fold] = _inferred(_state_head(examples.contexts[~fold], states[~fold]), examples.contexts[fold])
    dice = np.random.default_rng(0)
    others = [dice.choice(np.flatnonzero(examples.situations != own)) for own in examples.situations]
    replies = np.concatenate([examples.replies, examples.contexts[:, 1:2], examples.replies[others, :1]], axis=1)
    x, y = _features(examples.contexts, inferred, replies), np.pad(examples.scores, [(0, 0), (0, 2)])
    gaps, x, y = (x[:, :1] - x[:, 1:])[y[:, :1] > y[:, 1:]], x.reshape(y.size, -1), y.ravel()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins, logits = gaps @ weights, x @ weights
        regression = -(y * log_expit(logits) + (1 - y) * log_expit(-logits)).mean()
        slope = -expit(-margins) @ gaps / len(gaps) + (expit(logits) - y) @ x / len(y) + 2 * DECAY * weights
        return -log_expit(margins).mean() + regression + DECAY * weights @ weights, slope

    reply_head = minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
    return RewardModel(_state_head(examples.contexts, states).astype(np.float32), reply_head)


def _state_head(contexts: np.ndarray, states: np.ndarray) -> np.ndarray:
    """Ridge regression, solved over the turns, which are fewer than the inputs."""
    x = contexts.reshape(len(contexts), -1)
    return np.asarray(x.T @ np.linalg.solve(x @ x.T + RIDGE * np.eye(len(x)), states.reshape(len(x), -1)))


def _inferred(head: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    count, _, size = contexts.shape
    return _unit((contexts.reshape(count, -1) @ head).reshape(count, head.shape[1] // size, size))


def _features(contexts: np.ndarray, states: np.ndarray, replies: np.ndarray) -> np.ndarray:
    """For each reply: itself, its cosine with each part of the context and each state, and the squares of those."""
    cosines = np.einsum("nrd,npd->nrp", replies, np.concatenate([contexts, states], axis=1))
    ones = np.ones((*replies.shape[:2], 1))
    return np.concatenate([ones, replies, COSINE_SCALE * cosines, COSINE_SCALE * cosines**2], axis=2)


def _contexts(turns: Sequence[Turn]) -> np.ndarray:
    """The situation, the partner's last turn, all of the partner's, and all of the agent's."""
    parts = ((turn.dialogue[-1:], turn.dialogue[::-2], turn.dialogue[-2::-2]) for turn in turns)
    return _vectors([[turn.situation, *map(" ".join, own)] for turn, own in zip(turns, parts, strict=True)])


def _vectors(texts: Sequence[Sequence[str]]) -> np.ndarray:
    try:
        from bigtom_gen.models.encoder import encode
    except ModuleNotFoundError:
        raise missing_extra("the small reward model", "local") from None
    known = encode(text for row in texts for text in row)
    return np.array([[known[text] for text in row] for row in texts], dtype=float)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))
