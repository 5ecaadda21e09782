from random import Random

import pytest

from girsa_training.encoder import train_encoder
from girsa_training.pretraining.folder import Plan
from girsa_training.pretraining.recipe import read_recipe

SAYINGS = [
    'אמר הקב"ה למשה',
    "אמר רבי לתלמידיו",
    "שאלו תלמידיו את רבן גמליאל",
    "וחכמים אומ' אינו חייב",
    "הלך המלך אל הגן",
    "באה האשה אל הבאר",
    "נתן להם לחם ומים",
    "ישב הזקן בשער העיר",
    "קרא הנער בספר התורה",
    "עלה הכהן אל המזבח",
    "ירד הגשם על השדה",
    "פתח השומר את הדלת",
]
TINY = {
    "layers": 1,
    "hidden": 32,
    "heads": 2,
    "intermediate": 64,
    "sequence": 24,
    "vocabulary": 400,
    "batch": 16,
}


@pytest.fixture
def sayings(add):
    """Two witnesses that string the same sayings together at random, and a small one to hold out."""
    for seed, (siglum, lines) in enumerate((("A", 60), ("B", 60), ("C", 6))):
        random = Random(seed)
        numbered = [
            f"{random.choice(SAYINGS)} {random.choice('אבגדהוזחטיכלמנסעפצקרשת')}'"
            for _ in range(8 * lines)
        ]
        add(siglum, " ".join(numbered))


@pytest.fixture
def tiny():
    return lambda steps, **settings: Plan(
        recipe=read_recipe("small", TINY | settings).shortened(steps), hold_out=["C"]
    )


@pytest.fixture
def tiny_options():
    return [f"--set={name}={value}" for name, value in TINY.items()]


@pytest.fixture
def encoder(girsa, sayings, tiny):
    return train_encoder(girsa, tiny(60), "tiny")
