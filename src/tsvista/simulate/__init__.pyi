from .benchmark import mhvg_benchmark as mhvg_benchmark
from .fractional import fbm as fbm
from .fractional import fgn as fgn
from .processes import garch as garch
from .processes import var as var
from .processes import white_noise as white_noise
