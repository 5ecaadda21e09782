from random import Random

import pytest

from girsa.analysis.models import named_model
from girsa_training.encoder import train_encoder
from girsa_training.pretraining.folder import PretrainingPlan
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
NUMERALS = "אבגדהוזחטיכלמנסעפצקרשת"
TINY = {
    "layers": 1,
    "hidden": 32,
    "heads": 2,
    "intermediate": 64,
    "sequence": 24,
    "vocabulary": 400,
    "batch": 16,
}


def random_sayings(seed, count):
    """Sayings in random order, each followed by a numeral so that no long phrase repeats."""
    random = Random(seed)
    numbered = [f"{random.choice(SAYINGS)} {random.choice(NUMERALS)}'" for _ in range(count)]
    return " ".join(numbered)


@pytest.fixture(scope="session")
def sayings_template(new_template):
    with new_template() as draft:
        draft.add("A", random_sayings(seed=0, count=480))
        draft.add("B", random_sayings(seed=1, count=480))
        draft.add("C", random_sayings(seed=2, count=48))
    return draft.template


@pytest.fixture
def sayings(sayings_template, girsa):
    """Gives `girsa` two witnesses of the same sayings, A and B, and a small one to hold out, C."""


@pytest.fixture(scope="session")
def tiny():
    """Makes the plan for a tiny encoder, which holds out C."""

    def tiny(steps, **settings):
        recipe = read_recipe("small", TINY | settings).shortened(steps)
        return PretrainingPlan(recipe=recipe, hold_out=["C"])

    return tiny


@pytest.fixture
def tiny_options():
    """The same shape, as options of `girsa train encoder`."""
    return [f"--set={name}={value}" for name, value in TINY.items()]


@pytest.fixture(scope="session")
def encoder_template(new_template, sayings_template, tiny):
    with new_template(upon=sayings_template) as draft:
        train_encoder(draft.girsa, tiny(60), "tiny")
    return draft.template


@pytest.fixture
def encoder(encoder_template, connection):
    """An encoder that has been trained briefly on the sayings, and is stored as "tiny"."""
    return named_model(connection, "tiny")
