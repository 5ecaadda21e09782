"""The network that scores candidates: the shipped weights, or ones that a user refitted."""

from importlib.resources import files

from girsa import Context
from girsa_analyzers.networks.dense import Layers
from girsa_analyzers.networks.weights import load_weights
from girsa_analyzers.quotations.features import FEATURES

NETWORK_KIND = "quotation-network"
"""A kind of model apart from the tagger's, so that one of each can be in use."""

WEIGHTS_FILE = "weights.json"
SHIPPED_WEIGHTS = files("girsa_analyzers.quotations") / WEIGHTS_FILE
SHIPPED_FITTED_ON = (
    "Bemidbar Rabbah",
    "Devarim Rabbah",
    "Eichah Rabbah",
    "Midrash Tanchuma",
    "Shemot Rabbah",
    "Shir HaShirim Rabbah",
)


def network_layers(context: Context, model_id: int | None) -> Layers:
    """The weights of a stored network or, without one, the shipped weights."""
    if model_id is None:
        source = "the shipped weights of quotations"
        return load_weights(SHIPPED_WEIGHTS.read_bytes(), FEATURES, source=source)
    source = f"the weights of the {NETWORK_KIND} model number {model_id}"
    return load_weights(context.files(model_id)[WEIGHTS_FILE], FEATURES, source=source)
