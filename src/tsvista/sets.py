"""The feature sets as objects, for setting the options that are their own."""

from tsvista.features.sets.functions import OfChannel, OfPair
from tsvista.features.sets.hurst import Hurst
from tsvista.features.sets.irreversibility import Irreversibility
from tsvista.features.sets.learning import Profile, Scales
from tsvista.features.sets.mhvg import Mhvg, Mnvg
from tsvista.features.sets.motifs import Motifs
from tsvista.features.sets.multiplex import Multiplex
from tsvista.features.sets.network import Network
from tsvista.features.sets.ordinal import Ordinal
from tsvista.features.sets.rqa import Rqa
from tsvista.features.sets.ties import Ties
from tsvista.features.sets.topology import Topology

__all__ = [
    "Hurst",
    "Irreversibility",
    "Mhvg",
    "Mnvg",
    "Motifs",
    "Multiplex",
    "Network",
    "OfChannel",
    "OfPair",
    "Ordinal",
    "Profile",
    "Rqa",
    "Scales",
    "Ties",
    "Topology",
]
