"""Rewards that TRL's `GRPOTrainer` takes, and the data that goes with each. This module is public."""

from bigtom_gen.training.curriculum import Curriculum
from bigtom_gen.training.dialogues import dialogue_data
from bigtom_gen.training.exact import exact_data, exact_reward
from bigtom_gen.training.labelling import fit_reward
from bigtom_gen.training.mental import MentalReward

__all__ = ["Curriculum", "MentalReward", "dialogue_data", "exact_data", "exact_reward", "fit_reward"]
